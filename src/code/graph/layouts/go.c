/* Paths of directories, under the name that a go.mod declares or replaces. */
#include "code/graph/layouts/layout.h"

static const ManifestKind GO_MOD = {"go.mod", go_mod_name, go_mod_renamings};

static Module resolve(const ModuleSearch *search, Str import) {
    const Manifest *manifest = probe_manifests(search, &GO_MOD, import);
    if (manifest)
        return (Module){MODULE_DIRECTORY, NO_FILE,
                        search_join(search, manifest->directory, str_skip(import, manifest->name.len + 1))};
    bool standard = str_find_char(str_slice(import, 0, str_find_char(import, '/')), '.') == STR_NONE;
    return standard || search->modules->manifests[MODULES_GO].count ? OUTSIDE_MODULE : UNKNOWN_MODULE;
}

static StrList other_imports(const ModuleSearch *search) {
    const Manifests *manifests = search_manifests(search, &GO_MOD);
    StrList imports = {0};
    for (size_t i = 0; i < manifests->count; i++) {
        if (str_equal(manifests->items[i].directory, search->directory))
            vec_push(search->arena, &imports, manifests->items[i].name);
    }
    return imports;
}

const ModuleLayout MODULE_LAYOUT_GO = {.resolve = resolve, .other_imports = other_imports};
