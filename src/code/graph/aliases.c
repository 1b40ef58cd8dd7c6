#include "code/graph/aliases.h"

#include "base/text/path.h"

/* Configs can extend each other in a circle. */
enum { FILES_MAX = 8 };

static Tsconfig read_config(Repo *repo, FileIndex first) {
    Tsconfig config = {.directory = path_parent(repo_path(repo, first))};
    StrList pending = {0};
    vec_push(repo->arena, &pending, repo_path(repo, first));
    for (size_t read = 0; pending.count && read < FILES_MAX; read++) {
        Str path = pending.items[--pending.count];
        FileIndex file = repo_find(repo, path);
        if (file != NO_FILE) tsconfig_add(repo->arena, &config, path, repo_source(repo, file)->text, &pending);
    }
    return config;
}

static Tsconfig nearest_config(Aliases *aliases, Repo *repo, Str directory) {
    for (;; directory = path_parent(directory)) {
        FileIndex file = repo_find(repo, path_join(repo->arena, directory, S("tsconfig.json")));
        if (file == NO_FILE) file = repo_find(repo, path_join(repo->arena, directory, S("jsconfig.json")));
        if (file != NO_FILE) {
            size_t number = int_map_number(repo->arena, &aliases->numbers, file);
            if (number == aliases->configs.count) vec_push(repo->arena, &aliases->configs, read_config(repo, file));
            return aliases->configs.items[number];
        }
        if (!directory.len) return (Tsconfig){0};
    }
}

StrList aliases_expand(Aliases *aliases, Repo *repo, Str directory, Str import) {
    Tsconfig config = nearest_config(aliases, repo, directory);
    return tsconfig_expand(repo->arena, &config, import);
}
