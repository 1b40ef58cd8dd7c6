/* Every command: the operations of the three jobs, then the front ends that are started like one. */
#ifndef FRONT_COMMANDS_H
#define FRONT_COMMANDS_H

#include "ops/operation.h"

/* In the order of the help page. Ends with NULL. */
const OperationGroup *const *command_groups(Arena *arena);
/* NULL when there is none of that name. */
const Operation *command_find(Arena *arena, Str name);

#endif
