#include "hosts/table.h"

#include "base/text/path.h"

#define DECLARATION(host, names) extern const Host host;
#define ADDRESS(host, names) &(host),
#define NAMES(host, names) (names),

HOST_TABLE(DECLARATION)

const Host *const HOSTS[] = {HOST_TABLE(ADDRESS) NULL};
static const char *const NAMES_BY_ROW[] = {HOST_TABLE(NAMES)};

const Host *host_find(Str name) {
    for (size_t row = 0; row < COUNT_OF(NAMES_BY_ROW); row++) {
        if (str_among(name, NAMES_BY_ROW[row]) || host_menu_named(HOSTS[row], name)) return HOSTS[row];
    }
    return NULL;
}

StrList hosts_model_settings(Arena *arena, Str folder) {
    StrList paths = {0};
    for (const Host *const *host = HOSTS; *host; host++) {
        Str name = str_from((*host)->model_settings);
        if (!name.len) continue;
        vec_push(arena, &paths, path_join(arena, host_folder(arena, *host, S("")), name));
        vec_push(arena, &paths, path_join(arena, host_folder(arena, *host, folder), name));
    }
    return paths;
}
