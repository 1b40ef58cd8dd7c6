#include "code/graph/aliases.h"

#include "base/text/path.h"

/* Configs can extend each other in a circle. */
enum { FILES_MAX = 8 };

/* "@acme/config/base.json" may be an export of that package. Its name alone means its tsconfig.json. */
static FileIndex find_in_package(Packages *packages, Corpus *corpus, Str directory, Str name) {
    Arena *arena = corpus->arena;
    Str spellings[] = {name, path_without_extension(name)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Str subpath;
        const Package *package = packages_imported(packages, corpus, directory, spellings[i], &subpath);
        if (!package) continue;
        StrList paths = package_json_targets(arena, package->manifest, subpath);
        vec_push(arena, &paths, str_is(subpath, ".") ? S("tsconfig.json") : subpath);
        for (size_t j = 0; j < paths.count; j++) {
            FileIndex file =
                corpus_find(corpus, path_normalize(arena, path_join(arena, package->directory, paths.items[j])));
            if (file != NO_FILE && str_ends(paths.items[j], S(".json"))) return file;
        }
    }
    return NO_FILE;
}

static Tsconfig read_config(Packages *packages, Corpus *corpus, FileIndex first) {
    Tsconfig config = {.directory = path_parent(corpus_path(corpus, first))};
    StrList pending = {0};
    vec_push(corpus->arena, &pending, corpus_path(corpus, first));
    for (size_t read = 0; pending.count && read < FILES_MAX; read++) {
        Str path = pending.items[--pending.count];
        FileIndex file = corpus_find(corpus, path);
        if (path_is_within(path, TSCONFIG_PACKAGES))
            file = find_in_package(packages, corpus, config.directory, str_skip(path, TSCONFIG_PACKAGES.len + 1));
        if (file != NO_FILE)
            tsconfig_add(corpus->arena, &config, corpus_path(corpus, file), corpus_source(corpus, file)->text,
                         &pending);
    }
    return config;
}

static Tsconfig nearest_config(Aliases *aliases, Packages *packages, Corpus *corpus, Str directory) {
    for (;; directory = path_parent(directory)) {
        FileIndex file = corpus_find(corpus, path_join(corpus->arena, directory, S("tsconfig.json")));
        if (file == NO_FILE) file = corpus_find(corpus, path_join(corpus->arena, directory, S("jsconfig.json")));
        if (file != NO_FILE) {
            size_t number = int_map_number(corpus->arena, &aliases->numbers, file);
            if (number == aliases->configs.count)
                vec_push(corpus->arena, &aliases->configs, read_config(packages, corpus, file));
            return aliases->configs.items[number];
        }
        if (!directory.len) return (Tsconfig){0};
    }
}

StrList aliases_expand(Aliases *aliases, Packages *packages, Corpus *corpus, Str directory, Str import) {
    Tsconfig config = nearest_config(aliases, packages, corpus, directory);
    return tsconfig_expand(corpus->arena, &config, import);
}

StrList aliases_of_file(Aliases *aliases, Packages *packages, Corpus *corpus, Str path) {
    StrList all = {0};
    Str directory = path;
    do {
        Tsconfig config = nearest_config(aliases, packages, corpus, path_parent(directory));
        StrList names = tsconfig_names_of(corpus->arena, &config, path_without_extension(path));
        for (size_t i = 0; i < names.count; i++) vec_push(corpus->arena, &all, names.items[i]);
        directory = config.directory;
    } while (directory.len);
    return all;
}
