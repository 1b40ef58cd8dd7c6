/* Relative paths, the aliases of a tsconfig.json, and the names in each package.json. */
#include "base/text/path.h"
#include "code/graph/layouts/layout.h"

/* "a.js" is that file if there is one. Else it may mean a.ts, as "a.svelte" may mean a.svelte.ts. */
static Module probe_script(const ModuleSearch *search, Str path) {
    if (!language_may_parse(path)) return probe_path(search, path);
    FileIndex file = corpus_find(search->corpus, path);
    if (file == NO_FILE) file = probe_stem(search, path);
    return file == NO_FILE ? probe_path(search, path_without_extension(path)) : (Module){MODULE_FILE, file, path};
}

static Module resolve(const ModuleSearch *search, Str import) {
    if (str_starts(import, S("."))) return probe_script(search, search_join(search, search->directory, import));
    StrList mapped = aliases_expand(&search->modules->aliases, search->corpus, search->directory, import);
    for (size_t i = 0; i < mapped.count; i++) {
        Module module = probe_script(search, mapped.items[i]);
        if (module.kind == MODULE_FILE) return module;
    }
    if (str_starts(import, S("@/")) || str_starts(import, S("~/"))) {
        for (Str directory = search->directory;; directory = path_parent(directory)) {
            Module module = probe_project(search, directory, str_skip(import, 2));
            if (module_is_found(module) || !directory.len) return module;
        }
    }
    const Manifest *manifest = probe_manifests(search, "package.json", package_json_name, import);
    if (manifest) return probe_project(search, manifest->directory, str_skip(import, manifest->name.len + 1));
    if (str_starts(import, S("#")) || str_starts(import, S("$"))) return UNKNOWN_MODULE;
    /* With a base URL set, "components/Button" is a path. */
    if (str_find_char(import, '/') == STR_NONE) return OUTSIDE_MODULE;
    Module from_root = probe_project(search, S(""), import);
    return module_is_found(from_root) ? from_root : OUTSIDE_MODULE;
}

const ModuleLayout MODULE_LAYOUT_NODE = {.resolve = resolve};
