/* Names of packages, which each file declares for itself wherever it lies. */
#include "code/graph/layouts/layout.h"

static Module resolve(const ModuleSearch *search, Str import) {
    return (Module){MODULE_PACKAGE, NO_FILE, module_path(search->arena, import, '.')};
}

const ModuleLayout MODULE_LAYOUT_PACKAGE = {.resolve = resolve};
