#include "code/graph/aliases.h"

#include "base/text/path.h"

/* Configs can extend each other in a circle. */
enum { FILES_MAX = 8 };

static Tsconfig read_config(Corpus *corpus, FileIndex first) {
    Tsconfig config = {.directory = path_parent(corpus_path(corpus, first))};
    StrList pending = {0};
    vec_push(corpus->arena, &pending, corpus_path(corpus, first));
    for (size_t read = 0; pending.count && read < FILES_MAX; read++) {
        Str path = pending.items[--pending.count];
        FileIndex file = corpus_find(corpus, path);
        if (file != NO_FILE) tsconfig_add(corpus->arena, &config, path, corpus_source(corpus, file)->text, &pending);
    }
    return config;
}

static Tsconfig nearest_config(Aliases *aliases, Corpus *corpus, Str directory) {
    for (;; directory = path_parent(directory)) {
        FileIndex file = corpus_find(corpus, path_join(corpus->arena, directory, S("tsconfig.json")));
        if (file == NO_FILE) file = corpus_find(corpus, path_join(corpus->arena, directory, S("jsconfig.json")));
        if (file != NO_FILE) {
            size_t number = int_map_number(corpus->arena, &aliases->numbers, file);
            if (number == aliases->configs.count) vec_push(corpus->arena, &aliases->configs, read_config(corpus, file));
            return aliases->configs.items[number];
        }
        if (!directory.len) return (Tsconfig){0};
    }
}

StrList aliases_expand(Aliases *aliases, Corpus *corpus, Str directory, Str import) {
    Tsconfig config = nearest_config(aliases, corpus, directory);
    return tsconfig_expand(corpus->arena, &config, import);
}
