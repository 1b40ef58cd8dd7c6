#include "code/graph/aliases.h"

#include "base/path.h"

/* Configs can extend each other in a circle, and be of any size. */
enum { FILES_MAX = 8, CONFIG_BYTES_MAX = 64 << 10, TARGETS_MAX = 8 };

/* The length of the comment that starts `text`, or 0. */
static size_t comment_length(Str text) {
    if (str_starts(text, S("//"))) return MIN(str_find_char(text, '\n'), text.len);
    if (!str_starts(text, S("/*"))) return 0;
    size_t end = str_find(str_skip(text, 2), S("*/"));
    return end == STR_NONE ? text.len : end + strlen("/**/");
}

/* A copy with its comments and trailing commas blanked. */
static Str as_plain_json(Arena *arena, Str text) {
    char *plain = memcpy(arena_bytes(arena, text.len), text.data, text.len);
    char *last = plain; /* the latest byte that is neither space nor comment */
    bool in_string = false;
    for (size_t at = 0; at < text.len; at++) {
        size_t comment = in_string ? 0 : comment_length(str_skip(text, at));
        if (comment) {
            memset(plain + at, ' ', comment);
            at += comment - 1;
        } else if (in_string && plain[at] == '\\') {
            at++;
        } else if (!ascii_is_space(plain[at])) {
            if (!in_string && *last == ',' && (plain[at] == '}' || plain[at] == ']')) *last = ' ';
            if (plain[at] == '"') in_string = !in_string;
            last = plain + at;
        }
    }
    return (Str){plain, text.len};
}

static Str join(Arena *arena, Str directory, Str path) {
    return path_normalize(arena, path_join(arena, directory, path));
}

/* NULL when it is not JSON. */
static const Json *parse_config(Repo *repo, FileIndex file) {
    Str text = repo_source(repo, file)->text;
    if (!text.len || text.len > CONFIG_BYTES_MAX) return NULL;
    const Json *config;
    Error ignored;
    return json_parse(repo->arena, S(""), as_plain_json(repo->arena, text), &config, &ignored) ? config : NULL;
}

/* NO_FILE for a library's config. */
static FileIndex extended_file(Repo *repo, Str directory, const Json *name) {
    Str path = json_text(repo->arena, name);
    if (!str_starts(path, S("."))) return NO_FILE;
    if (!str_ends(path, S(".json"))) path = str_format(repo->arena, "%.*s.json", STR_ARG(path));
    return repo_find(repo, join(repo->arena, directory, path));
}

/* A file's own settings win over those that it extends, and of those the later win. */
static AliasConfig read_config(Repo *repo, FileIndex first) {
    AliasConfig config = {0};
    VEC(FileIndex) pending = {0};
    vec_push(repo->arena, &pending, first);
    for (size_t read = 0; pending.count && read < FILES_MAX; read++) {
        FileIndex file = pending.items[--pending.count];
        if (file == NO_FILE) continue;
        Str directory = path_parent(repo_path(repo, file));
        const Json *settings = parse_config(repo, file);
        const Json *paths = json_get(json_get(settings, "compilerOptions"), "paths");
        const Json *base = json_get(json_get(settings, "compilerOptions"), "baseUrl");
        if (!config.paths && json_is(paths, JSON_OBJECT)) {
            config.paths = paths;
            config.paths_directory = directory;
        }
        if (!config.has_base && json_is(base, JSON_STRING)) {
            config.base = join(repo->arena, directory, json_text(repo->arena, base));
            config.has_base = true;
        }
        const Json *extended = json_get(settings, "extends");
        if (json_is(extended, JSON_ARRAY)) {
            JSON_EACH (name, extended) vec_push(repo->arena, &pending, extended_file(repo, directory, name));
        } else {
            vec_push(repo->arena, &pending, extended_file(repo, directory, extended));
        }
    }
    return config;
}

static AliasConfig nearest_config(Aliases *aliases, Repo *repo, Str directory) {
    for (;; directory = path_parent(directory)) {
        FileIndex file = repo_find(repo, path_join(repo->arena, directory, S("tsconfig.json")));
        if (file == NO_FILE) file = repo_find(repo, path_join(repo->arena, directory, S("jsconfig.json")));
        if (file != NO_FILE) {
            size_t number = int_map_number(repo->arena, &aliases->numbers, file);
            if (number == aliases->configs.count) vec_push(repo->arena, &aliases->configs, read_config(repo, file));
            return aliases->configs.items[number];
        }
        if (!directory.len) return (AliasConfig){0};
    }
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

StrList aliases_expand(Aliases *aliases, Repo *repo, Str directory, Str import) {
    Arena *arena = repo->arena;
    AliasConfig config = nearest_config(aliases, repo, directory);
    Str starred = S("");
    const Json *targets = matching_targets(arena, config.paths, import, &starred);
    StrList paths = {0};
    JSON_EACH (target, targets) {
        if (paths.count == TARGETS_MAX || !json_is(targets, JSON_ARRAY)) break;
        Str path = json_text(arena, target);
        size_t star = str_find_char(path, '*');
        if (star != STR_NONE) {
            path = str_format(arena, "%.*s%.*s%.*s", STR_ARG(str_slice(path, 0, star)), STR_ARG(starred),
                              STR_ARG(str_skip(path, star + 1)));
        }
        vec_push(arena, &paths, join(arena, config.has_base ? config.base : config.paths_directory, path));
    }
    if (config.has_base) vec_push(arena, &paths, join(arena, config.base, import));
    return paths;
}
