/* Paths from the crate's root, from the importing module, or from a crate that a Cargo.toml names or renames. */
#include "base/text/path.h"
#include "code/graph/layouts/layout.h"

static const ManifestKind CARGO_TOML = {"Cargo.toml", cargo_toml_name, cargo_toml_renamings};

static Str crate_root(const ModuleSearch *search) {
    for (Str directory = search->directory; directory.len; directory = path_parent(directory)) {
        FileIndex file = probe_package_file(search, directory);
        if (file != NO_FILE && !str_is(path_name(corpus_path(search->corpus, file)), "mod.rs")) return directory;
        /* Each file there is a crate of its own. */
        bool is_beside_manifest =
            corpus_find(search->corpus, search_join(search, directory, S("../Cargo.toml"))) != NO_FILE;
        if (is_beside_manifest && str_among(path_name(directory), "tests examples benches")) return directory;
    }
    return S("");
}

static Module resolve(const ModuleSearch *search, Str import) {
    Str path = module_path(search->arena, import, ':');
    Str own = path_without_extension(corpus_path(search->corpus, search->from));
    if (str_among(path_name(own), search->language->package_files)) own = search->directory;
    Str rest = path;
    Str first = S("");
    str_next(&rest, '/', &first);
    if (str_is(first, "crate")) return probe_path(search, search_join(search, crate_root(search), rest));
    if (str_is(first, "self")) return probe_path(search, search_join(search, own, rest));
    if (str_is(first, "super")) {
        for (; path_is_within(path, S("super")); path = str_skip(path, strlen("super/"))) own = path_parent(own);
        return probe_path(search, search_join(search, own, path));
    }
    if (probe_path(search, search_join(search, own, first)).kind == MODULE_FILE)
        return probe_path(search, search_join(search, own, path));
    const Manifest *manifest = probe_manifests(search, &CARGO_TOML, path);
    return manifest ? probe_project(search, manifest->directory, rest) : OUTSIDE_MODULE;
}

const ModuleLayout MODULE_LAYOUT_CARGO = {.resolve = resolve, .has_submodules = true};
