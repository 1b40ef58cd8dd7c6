/* Paths of directories, under the name that a go.mod declares. */
#include "code/graph/layouts/layout.h"

static Module resolve(const ModuleSearch *search, Str import) {
    const Manifest *manifest = probe_manifests(search, "go.mod", go_mod_name, import);
    if (manifest)
        return (Module){MODULE_DIRECTORY, NO_FILE,
                        search_join(search, manifest->directory, str_skip(import, manifest->name.len + 1))};
    bool standard = str_find_char(str_slice(import, 0, str_find_char(import, '/')), '.') == STR_NONE;
    return standard || search->modules->manifests[MODULES_GO].count ? OUTSIDE_MODULE : UNKNOWN_MODULE;
}

const ModuleLayout MODULE_LAYOUT_GO = {.resolve = resolve};
