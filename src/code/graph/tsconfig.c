#include "code/graph/tsconfig.h"

#include "base/json/json_extras.h"
#include "base/text/path.h"

enum { CONFIG_BYTES_MAX = 64 << 10, TARGETS_MAX = 8 };

static Str join(Arena *arena, Str directory, Str path) {
    return path_normalize(arena, path_join(arena, directory, path));
}

/* A shared file writes ${configDir} for the directory of the config that extends it. */
static Str locate(Arena *arena, const Tsconfig *config, Str directory, Str path) {
    const Str variable = S("${configDir}");
    if (!str_starts(path, variable)) return join(arena, directory, path);
    return join(arena, config->directory, str_splice(arena, path, 0, variable.len, S("./")));
}

static void add_extended(Arena *arena, Str directory, const Json *name, StrList *extended) {
    Str path = json_text(arena, name);
    if (!path.len) return;
    if (!str_ends(path, S(".json"))) path = str_format(arena, "%.*s.json", STR_ARG(path));
    if (!str_starts(path, S("."))) directory = TSCONFIG_PACKAGES;
    vec_push(arena, extended, join(arena, directory, path));
}

void tsconfig_add(Arena *arena, Tsconfig *config, Str path, Str text, StrList *extended) {
    const Json *settings;
    Error ignored;
    if (text.len > CONFIG_BYTES_MAX || !json_parse(arena, path, json_without_extras(arena, text), &settings, &ignored))
        return;
    Str directory = path_parent(path);
    const Json *paths = json_get(json_get(settings, "compilerOptions"), "paths");
    const Json *base = json_get(json_get(settings, "compilerOptions"), "baseUrl");
    if (!config->paths && json_is(paths, JSON_OBJECT)) {
        config->paths = paths;
        config->paths_directory = directory;
    }
    if (!config->has_base && json_is(base, JSON_STRING)) {
        config->base = locate(arena, config, directory, json_text(arena, base));
        config->has_base = true;
    }
    /* A config that only lists its parts, as Vite's templates have, leaves the aliases to them. */
    JSON_EACH (reference, json_array(json_get(settings, "references"))) {
        Str part = json_get_text(arena, reference, "path");
        bool is_beside = str_ends(part, S(".json")) && str_equal(path_parent(join(arena, directory, part)), directory);
        if (is_beside) vec_push(arena, extended, join(arena, directory, part));
    }
    const Json *names = json_get(settings, "extends");
    add_extended(arena, directory, names, extended);
    JSON_EACH (name, json_array(names)) add_extended(arena, directory, name, extended);
}

/* The targets of the pattern that is `import` itself, else of the one that has most of it before its star. */
static const Json *matching_targets(Arena *arena, const Json *paths, Str import, Str *starred) {
    const Json *best = NULL;
    size_t best_star = 0;
    JSON_EACH (key, paths) {
        Str pattern = json_text(arena, key);
        if (str_equal(pattern, import)) return key + 1;
        size_t star = str_find_char(pattern, '*');
        if (star == STR_NONE || pattern.len > import.len + 1 || (best && star <= best_star)) continue;
        Str suffix = str_skip(pattern, star + 1);
        if (!str_starts(import, str_slice(pattern, 0, star)) || !str_ends(import, suffix)) continue;
        best = key + 1;
        best_star = star;
        *starred = str_slice(import, star, import.len - suffix.len);
    }
    return best;
}

StrList tsconfig_expand(Arena *arena, const Tsconfig *config, Str import) {
    Str starred = S("");
    const Json *targets = matching_targets(arena, config->paths, import, &starred);
    StrList paths = {0};
    JSON_EACH (target, targets) {
        if (paths.count == TARGETS_MAX || !json_is(targets, JSON_ARRAY)) break;
        Str path = json_text(arena, target);
        size_t star = str_find_char(path, '*');
        if (star != STR_NONE) path = str_splice(arena, path, star, star + 1, starred);
        vec_push(arena, &paths, locate(arena, config, config->has_base ? config->base : config->paths_directory, path));
    }
    if (config->has_base) vec_push(arena, &paths, join(arena, config->base, import));
    return paths;
}

StrList tsconfig_names_of(Arena *arena, const Tsconfig *config, Str stem) {
    StrList names = {0};
    JSON_EACH (key, config->paths) {
        Str name = json_text(arena, key);
        if (str_find_char(name, '*') != STR_NONE) continue;
        JSON_EACH (target, json_array(key + 1)) {
            Str path = locate(arena, config, config->has_base ? config->base : config->paths_directory,
                              json_text(arena, target));
            bool is_its_folder = str_is(path_name(stem), "index") && str_equal(path, path_parent(stem));
            if (is_its_folder || str_equal(path, stem) || str_equal(path_without_extension(path), stem))
                vec_push(arena, &names, name);
        }
    }
    return names;
}
