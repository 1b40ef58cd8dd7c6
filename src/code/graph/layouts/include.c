/* Paths of files, from the importing file or from a search path that is not known. */
#include "base/text/path.h"
#include "code/graph/layouts/layout.h"

/* The include path is not known, so the nearest file with that ending stands in for it. */
static Module find_included(const ModuleSearch *search, Str import) {
    FileIndex best = corpus_find(search->corpus, search_join(search, search->directory, import));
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
    return best == NO_FILE ? OUTSIDE_MODULE : (Module){MODULE_FILE, best, {0}};
}

static Module resolve(const ModuleSearch *search, Str import) {
    Module module = find_included(search, import);
    const char *package_file = search->language->package_files;
    if (module_is_found(module) || !package_file) return module;
    return find_included(search, str_format(search->arena, "%.*s/%s.%.*s", STR_ARG(path_without_extension(import)),
                                            package_file, STR_ARG(path_extension(import))));
}

const ModuleLayout MODULE_LAYOUT_INCLUDE = {.resolve = resolve};
