#include "front/cli/commands.h"

#include "front/cli/lode.h"
#include "front/cli/names.h"

extern const Operation COMMAND_SERVE, COMMAND_MCP, COMMAND_HOOK, COMMAND_SHRINK, COMMAND_MANUAL, COMMAND_COMPLETION;

static const Operation *const FRONT_ENDS[] = {&COMMAND_SERVE, &COMMAND_MCP, &COMMAND_HOOK, NULL};
static const OperationGroup FRONT_END_GROUP = {"Serving", FRONT_ENDS};
static const Operation *const SHELL_AIDS[] = {&COMMAND_SHRINK, &COMMAND_MANUAL, &COMMAND_COMPLETION, NULL};
static const OperationGroup SHELL_GROUP = {"Shell", SHELL_AIDS};

const OperationGroup *const *command_groups(Arena *arena) {
    if (program_name()->is_lode) return LODE_GROUPS;
    VEC(const OperationGroup *) groups = {0};
    for (const OperationGroup *const *group = OPERATION_GROUPS; *group; group++) vec_push(arena, &groups, *group);
    vec_push(arena, &groups, &FRONT_END_GROUP);
    vec_push(arena, &groups, &SHELL_GROUP);
    vec_push(arena, &groups, NULL);
    return groups.items;
}

const Operation *command_find(Arena *arena, Str name) {
    for (const OperationGroup *const *group = command_groups(arena); *group; group++) {
        for (const Operation *const *command = (*group)->operations; *command; command++) {
            if (str_is(name, (*command)->name)) return *command;
        }
    }
    return NULL;
}
