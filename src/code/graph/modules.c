#include "code/graph/modules.h"

#include "base/text/path.h"
#include "code/graph/manifest.h"

#define OUTSIDE ((Module){MODULE_OUTSIDE, NO_FILE, {0}})
#define UNKNOWN ((Module){MODULE_UNKNOWN, NO_FILE, {0}})

typedef struct {
    Modules *modules;
    Corpus *corpus;
    Arena *arena;
    const Language *language;
    FileIndex from;
    Str directory; /* of the importing file */
} Search;

static bool found(Module module) { return module.kind >= MODULE_FILE; }

static Str join(const Search *search, Str directory, Str path) {
    return path_normalize(search->arena, path_join(search->arena, directory, path));
}

/* `stem` with any extension of the language's family. */
static FileIndex file_with_stem(const Search *search, Str stem) {
    Str prefix = str_format(search->arena, "%.*s.", STR_ARG(stem));
    FileIndex declarations = NO_FILE;
    for (FileIndex file = corpus_first_from(search->corpus, prefix); file < search->corpus->files.count; file++) {
        Str path = corpus_path(search->corpus, file);
        if (!str_starts(path, prefix)) break;
        const Language *language = corpus_language(search->corpus, file);
        if (!language || strcmp(language->family, search->language->family) != 0) continue;
        Str extension = str_skip(path, prefix.len);
        if (str_is(extension, "d.ts")) declarations = file;
        if (str_equal(extension, path_extension(path))) return file;
    }
    return declarations;
}

static FileIndex package_file(const Search *search, Str directory) {
    Str stems = str_from(search->language->package_files);
    for (Str stem; str_next(&stems, ' ', &stem);) {
        FileIndex file = file_with_stem(search, path_join(search->arena, directory, stem));
        if (file != NO_FILE) return file;
    }
    return NO_FILE;
}

/* The module at a path: a file, a directory's package file, or a bare directory. */
static Module probe(const Search *search, Str path) {
    FileIndex file = path.len ? file_with_stem(search, path) : NO_FILE;
    if (file == NO_FILE) file = package_file(search, path);
    if (file != NO_FILE) return (Module){MODULE_FILE, file, path};
    FileIndex first = corpus_first_from(search->corpus, str_format(search->arena, "%.*s/", STR_ARG(path)));
    bool is_directory =
        !path.len || (first < search->corpus->files.count && path_is_within(corpus_path(search->corpus, first), path));
    return is_directory ? (Module){MODULE_DIRECTORY, NO_FILE, path} : UNKNOWN;
}

static Str with_slashes(Arena *arena, Str name, char separator) {
    Buf path = {0};
    for (Str part; str_next(&name, separator, &part);) {
        if (part.len) buf_format(&path, "%s%.*s", path.len ? "/" : "", STR_ARG(part));
    }
    return buf_finish(&path, arena);
}

/* A directory that is not itself a package can be on Python's search path. */
static Module probe_source_root(const Search *search, Str root, Str path) {
    if (package_file(search, root) != NO_FILE) return UNKNOWN;
    Module module = probe(search, path_join(search->arena, root, path));
    /* A bare directory of one name, such as docs/html, is no reason to shadow a library. */
    return module.kind == MODULE_DIRECTORY && str_find_char(path, '/') == STR_NONE && root.len ? UNKNOWN : module;
}

/* When the repository is itself a package, or inside one, imports begin with the names of the directories above. */
static Module probe_from_above(const Search *search, Str path) {
    for (Str head = path; head.len; head = path_parent(head)) {
        if (path_ends_with(search->corpus->root, head)) return probe(search, str_skip(path, head.len + 1));
    }
    return UNKNOWN;
}

/* A package anywhere else, as src/pkg is seen from tests/. */
static Module probe_elsewhere(const Search *search, Str path) {
    Str marker = str_format(search->arena, "%.*s/__init__.py", STR_ARG(str_slice(path, 0, str_find_char(path, '/'))));
    FileIndexes packages = corpus_files_ending(search->corpus, marker);
    for (size_t i = 0; i < packages.count; i++) {
        Str candidate = corpus_path(search->corpus, packages.items[i]);
        if (candidate.len == marker.len) continue;
        Module module = probe_source_root(search, str_slice(candidate, 0, candidate.len - marker.len - 1), path);
        if (found(module)) return module;
    }
    return OUTSIDE;
}

static Module resolve_python(const Search *search, Str import) {
    Str path = with_slashes(search->arena, import, '.');
    Str directory = search->directory;
    if (str_starts(import, S("."))) {
        for (size_t i = 1; i < import.len && import.data[i] == '.'; i++) directory = path_parent(directory);
        return probe(search, path_join(search->arena, directory, path));
    }
    for (;; directory = path_parent(directory)) {
        Module module = probe_source_root(search, directory, path);
        if (found(module)) return module;
        if (!directory.len) break;
    }
    Module module = probe_from_above(search, path);
    if (module.kind == MODULE_FILE) return module;
    /* A checkout is often named after the package in its src/. */
    Module elsewhere = probe_elsewhere(search, path);
    return found(elsewhere) || !found(module) ? elsewhere : module;
}

static Module resolve_package(const Search *search, Str import) {
    return (Module){MODULE_PACKAGE, NO_FILE, with_slashes(search->arena, import, '.')};
}

/* The package whose name is the longest start of `path`, or NULL. */
static const Manifest *find_manifest(const Search *search, const char *file_name, ManifestReader *read, Str path) {
    Modules *modules = search->modules;
    ModuleStyle style = search->language->modules;
    Manifests *manifests = &modules->manifests[style];
    FileIndexes files =
        modules->have_manifests[style] ? (FileIndexes){0} : corpus_files_ending(search->corpus, str_from(file_name));
    for (size_t i = 0; i < files.count; i++) {
        Str name = read(search->arena, corpus_source(search->corpus, files.items[i])->text);
        vec_push(search->arena, manifests, (Manifest){name, path_parent(corpus_path(search->corpus, files.items[i]))});
    }
    modules->have_manifests[style] = true;
    const Manifest *best = NULL;
    for (size_t i = 0; i < manifests->count; i++) {
        const Manifest *manifest = &manifests->items[i];
        if (manifest->name.len > (best ? best->name.len : 0) && path_is_within(path, manifest->name)) best = manifest;
    }
    return best;
}

static Module resolve_go(const Search *search, Str import) {
    const Manifest *manifest = find_manifest(search, "go.mod", go_mod_name, import);
    if (manifest)
        return (Module){MODULE_DIRECTORY, NO_FILE,
                        join(search, manifest->directory, str_skip(import, manifest->name.len + 1))};
    bool standard = str_find_char(str_slice(import, 0, str_find_char(import, '/')), '.') == STR_NONE;
    return standard || search->modules->manifests[MODULES_GO].count ? OUTSIDE : UNKNOWN;
}

/* `rest` under the directory or its src/. */
static Module probe_project(const Search *search, Str directory, Str rest) {
    Module module = probe(search, join(search, join(search, directory, S("src")), rest));
    if (module.kind != MODULE_FILE) module = probe(search, join(search, directory, rest));
    return module.kind == MODULE_FILE ? module : UNKNOWN;
}

/* "a.js" is that file if there is one. Else it may mean a.ts, as "a.svelte" may mean a.svelte.ts. */
static Module probe_script(const Search *search, Str path) {
    if (!language_may_parse(path)) return probe(search, path);
    FileIndex file = corpus_find(search->corpus, path);
    if (file == NO_FILE) file = file_with_stem(search, path);
    return file == NO_FILE ? probe(search, path_without_extension(path)) : (Module){MODULE_FILE, file, path};
}

static Module resolve_node(const Search *search, Str import) {
    if (str_starts(import, S("."))) return probe_script(search, join(search, search->directory, import));
    StrList mapped = aliases_expand(&search->modules->aliases, search->corpus, search->directory, import);
    for (size_t i = 0; i < mapped.count; i++) {
        Module module = probe_script(search, mapped.items[i]);
        if (module.kind == MODULE_FILE) return module;
    }
    if (str_starts(import, S("@/")) || str_starts(import, S("~/"))) {
        for (Str directory = search->directory;; directory = path_parent(directory)) {
            Module module = probe_project(search, directory, str_skip(import, 2));
            if (found(module) || !directory.len) return module;
        }
    }
    const Manifest *manifest = find_manifest(search, "package.json", package_json_name, import);
    if (manifest) return probe_project(search, manifest->directory, str_skip(import, manifest->name.len + 1));
    if (str_starts(import, S("#")) || str_starts(import, S("$"))) return UNKNOWN;
    /* With a base URL set, "components/Button" is a path. */
    return str_find_char(import, '/') != STR_NONE && found(probe_project(search, S(""), import))
               ? probe_project(search, S(""), import)
               : OUTSIDE;
}

static Str crate_root(const Search *search) {
    for (Str directory = search->directory; directory.len; directory = path_parent(directory)) {
        FileIndex file = package_file(search, directory);
        if (file != NO_FILE && !str_is(path_name(corpus_path(search->corpus, file)), "mod.rs")) return directory;
    }
    return S("");
}

static Module resolve_cargo(const Search *search, Str import) {
    Str path = with_slashes(search->arena, import, ':');
    Str own = path_without_extension(corpus_path(search->corpus, search->from));
    if (str_among(path_name(own), search->language->package_files)) own = search->directory;
    Str rest = path;
    Str first = S("");
    str_next(&rest, '/', &first);
    if (str_is(first, "crate")) return probe(search, join(search, crate_root(search), rest));
    if (str_is(first, "self")) return probe(search, join(search, own, rest));
    if (str_is(first, "super")) {
        for (; path_is_within(path, S("super")); path = str_skip(path, strlen("super/"))) own = path_parent(own);
        return probe(search, join(search, own, path));
    }
    if (probe(search, join(search, own, first)).kind == MODULE_FILE) return probe(search, join(search, own, path));
    const Manifest *manifest = find_manifest(search, "Cargo.toml", cargo_toml_name, path);
    return manifest ? probe_project(search, manifest->directory, rest) : OUTSIDE;
}

/* The include path is not known, so the nearest file with that ending stands in for it. */
static Module find_included(const Search *search, Str import) {
    FileIndex best = corpus_find(search->corpus, join(search, search->directory, import));
    if (best != NO_FILE) return (Module){MODULE_FILE, best, {0}};
    size_t best_shared = 0;
    FileIndexes namesakes = corpus_files_ending(search->corpus, path_name(import));
    for (size_t i = 0; i < namesakes.count; i++) {
        FileIndex file = namesakes.items[i];
        Str path = corpus_path(search->corpus, file);
        bool from_above = path_ends_with(import, path) &&
                          path_ends_with(search->corpus->root, str_slice(import, 0, import.len - path.len - 1));
        if (!from_above && !path_ends_with(path, import)) continue;
        size_t shared = str_shared_prefix(path, search->directory) + 1;
        if (shared <= best_shared) continue;
        best = file;
        best_shared = shared;
    }
    return best == NO_FILE ? OUTSIDE : (Module){MODULE_FILE, best, {0}};
}

static Module resolve_include(const Search *search, Str import) {
    Module module = find_included(search, import);
    const char *package_file = search->language->package_files;
    if (found(module) || !package_file) return module;
    return find_included(search, str_format(search->arena, "%.*s/%s.%.*s", STR_ARG(path_without_extension(import)),
                                            package_file, STR_ARG(path_extension(import))));
}

static Module (*const RESOLVERS[])(const Search *, Str) = {
    [MODULES_PYTHON] = resolve_python, [MODULES_PACKAGE] = resolve_package, [MODULES_NODE] = resolve_node,
    [MODULES_GO] = resolve_go,         [MODULES_CARGO] = resolve_cargo,     [MODULES_INCLUDE] = resolve_include,
};

Module modules_resolve(Modules *modules, FileIndex from, Str import) {
    Corpus *corpus = modules->corpus;
    Search search = {
        modules, corpus, corpus->arena, corpus_language(corpus, from), from, path_parent(corpus_path(corpus, from))};
    if (!search.language) return UNKNOWN;
    if (str_equal(import, THIS_MODULE)) return (Module){MODULE_FILE, from, {0}};
    Str key = str_format(corpus->arena, "%u %.*s", from, STR_ARG(import));
    if (map_add(corpus->arena, &modules->numbers, key, modules->answers.count)) {
        Module module = RESOLVERS[search.language->modules](&search, import);
        vec_push(corpus->arena, &modules->answers, module);
    }
    return modules->answers.items[map_get(&modules->numbers, key, 0)];
}

Module modules_child(Modules *modules, const Language *language, Module parent, Str name) {
    Search search = {modules, modules->corpus, modules->corpus->arena, language, parent.file, parent.path};
    bool has_children = language->modules == MODULES_PYTHON || language->modules == MODULES_CARGO;
    return has_children && found(parent) ? probe(&search, path_join(search.arena, parent.path, name)) : UNKNOWN;
}

bool module_holds(Modules *modules, Module module, FileIndex file) {
    Corpus *corpus = modules->corpus;
    if (module.kind == MODULE_PACKAGE)
        return str_equal(with_slashes(corpus->arena, corpus_outline(corpus, file)->symbols.items[0].value, '.'),
                         module.path);
    return module.kind == MODULE_DIRECTORY && str_equal(path_parent(corpus_path(corpus, file)), module.path);
}
