#include "os/env.h"

#include "base/text/path.h"
#include "os/native.h"
#include "os/thread.h"

#define ENV_NAME(name) #name,
static const char *const NAMES[] = {"", ENV_VARIABLES(ENV_NAME)};

typedef struct {
    uv_env_item_t *items;
    int count;
    const char *values[COUNT_OF(NAMES)]; /* NULL when not set */
} Environment;

static Environment own;
static _Thread_local const Environment *adopted;

static bool is_same_name(Str one, Str other) {
    return IS_WINDOWS ? str_equal_caseless(one, other) : str_equal(one, other);
}

static void find_values(Environment *environment) {
    /* Backwards, so that the first of two settings wins, as with getenv. */
    for (int item = environment->count; item-- > 0;) {
        Str name = str_from(environment->items[item].name);
        for (size_t variable = ENV_NONE + 1; variable < COUNT_OF(NAMES); variable++) {
            if (is_same_name(name, str_from(NAMES[variable])))
                environment->values[variable] = environment->items[item].value;
        }
    }
}

static void read_own(void) {
    /* Only memory can be lacking. */
    if (uv_os_environ(&own.items, &own.count) != 0) memory_checked(NULL);
    find_values(&own);
}

static const Environment *current(void) {
    static Once once;
    once_run(&once, read_own);
    return adopted ? adopted : &own;
}

void env_adopt(Arena *arena, const StrList *settings) {
    adopted = NULL;
    if (!settings) return;
    Environment *environment = ARENA_NEW(arena, Environment, 1);
    environment->items = ARENA_NEW(arena, uv_env_item_t, settings->count);
    for (size_t i = 0; i < settings->count; i++) {
        Str value = settings->items[i];
        Str name = S("");
        str_next(&value, '=', &name);
        environment->items[environment->count++] =
            (uv_env_item_t){(char *)str_c(arena, name), (char *)str_c(arena, value)};
    }
    find_values(environment);
    adopted = environment;
}

const char *env_name(Variable variable) { return NAMES[variable]; }

Str env_get(Variable variable) { return str_from(current()->values[variable]); }

bool env_is_set(Variable variable) { return current()->values[variable] != NULL; }

StrList env_program_folders(Arena *arena) {
    StrList folders = {0};
    char separator = IS_WINDOWS ? ';' : ':';
    for (Str rest = env_get(ENV_PATH), folder; str_next(&rest, separator, &folder);) {
        if (folder.len) vec_push(arena, &folders, path_from_user(arena, folder));
    }
    return folders;
}

static bool is_changed(const char *name, const char *const *changes) {
    for (; changes && *changes; changes++) {
        if (is_same_name((Str){*changes, strcspn(*changes, "=")}, str_from(name))) return true;
    }
    return false;
}

const char **env_for_child(Arena *arena, const char *const *changes) {
    VEC(const char *) all = {0};
    const Environment *environment = current();
    for (int i = 0; i < environment->count; i++) {
        const uv_env_item_t *item = &environment->items[i];
        if (!is_changed(item->name, changes))
            vec_push(arena, &all, str_format(arena, "%s=%s", item->name, item->value).data);
    }
    for (; changes && *changes; changes++) {
        if (strchr(*changes, '=')) vec_push(arena, &all, *changes);
    }
    vec_push(arena, &all, NULL);
    return all.items;
}
