/* Dotted names, from a directory on the search path or from the importing file. */
#include "base/text/path.h"
#include "code/graph/layouts/layout.h"

/* A directory that is not itself a package can be on Python's search path. */
static Module probe_source_root(const ModuleSearch *search, Str root, Str path) {
    if (probe_package_file(search, root) != NO_FILE) return UNKNOWN_MODULE;
    Module module = probe_path(search, path_join(search->arena, root, path));
    /* A bare directory of one name, such as docs/html, is no reason to shadow a library. */
    return module.kind == MODULE_DIRECTORY && str_find_char(path, '/') == STR_NONE && root.len ? UNKNOWN_MODULE
                                                                                               : module;
}

/* When the repository is itself a package, or inside one, imports begin with the names of the directories above. */
static Module probe_from_above(const ModuleSearch *search, Str path) {
    for (Str head = path; head.len; head = path_parent(head)) {
        if (path_ends_with(search->corpus->root, head)) return probe_path(search, str_skip(path, head.len + 1));
    }
    return UNKNOWN_MODULE;
}

/* A package anywhere else, as src/pkg is seen from tests/. */
static Module probe_elsewhere(const ModuleSearch *search, Str path) {
    Str marker = str_format(search->arena, "%.*s/__init__.py", STR_ARG(str_slice(path, 0, str_find_char(path, '/'))));
    FileIndexes packages = corpus_files_ending(search->corpus, marker);
    for (size_t i = 0; i < packages.count; i++) {
        Str candidate = corpus_path(search->corpus, packages.items[i]);
        if (candidate.len == marker.len) continue;
        Module module = probe_source_root(search, str_slice(candidate, 0, candidate.len - marker.len - 1), path);
        if (module_is_found(module)) return module;
    }
    return OUTSIDE_MODULE;
}

static Module resolve(const ModuleSearch *search, Str import) {
    Str path = module_path(search->arena, import, '.');
    Str directory = search->directory;
    if (str_starts(import, S("."))) {
        for (size_t i = 1; i < import.len && import.data[i] == '.'; i++) directory = path_parent(directory);
        return probe_path(search, path_join(search->arena, directory, path));
    }
    for (;; directory = path_parent(directory)) {
        Module module = probe_source_root(search, directory, path);
        if (module_is_found(module)) return module;
        if (!directory.len) break;
    }
    Module module = probe_from_above(search, path);
    if (module.kind == MODULE_FILE) return module;
    /* A checkout is often named after the package in its src/. */
    Module elsewhere = probe_elsewhere(search, path);
    return module_is_found(elsewhere) || !module_is_found(module) ? elsewhere : module;
}

const ModuleLayout MODULE_LAYOUT_PYTHON = {.resolve = resolve, .has_submodules = true};
