#include "code/graph/modules.h"

#include "base/text/path.h"
#include "code/parse/titles.h"

extern const ModuleLayout MODULE_LAYOUT_PYTHON, MODULE_LAYOUT_PACKAGE, MODULE_LAYOUT_NODE, MODULE_LAYOUT_GO,
    MODULE_LAYOUT_CARGO, MODULE_LAYOUT_INCLUDE, MODULE_LAYOUT_PUB;

static const ModuleLayout *const LAYOUTS[MODULE_STYLES] = {
    [MODULES_PYTHON] = &MODULE_LAYOUT_PYTHON, [MODULES_PACKAGE] = &MODULE_LAYOUT_PACKAGE,
    [MODULES_NODE] = &MODULE_LAYOUT_NODE,     [MODULES_GO] = &MODULE_LAYOUT_GO,
    [MODULES_CARGO] = &MODULE_LAYOUT_CARGO,   [MODULES_INCLUDE] = &MODULE_LAYOUT_INCLUDE,
    [MODULES_PUB] = &MODULE_LAYOUT_PUB,
};

Module modules_resolve(Modules *modules, FileIndex from, Str import) {
    Corpus *corpus = modules->corpus;
    ModuleSearch search = {
        modules, corpus, corpus->arena, corpus_language(corpus, from), from, path_parent(corpus_path(corpus, from))};
    if (!search.language) return UNKNOWN_MODULE;
    if (str_equal(import, THIS_MODULE)) return (Module){MODULE_FILE, from, {0}};
    Str key = str_format(corpus->arena, "%u %.*s", from, STR_ARG(import));
    if (map_add(corpus->arena, &modules->numbers, key, modules->answers.count)) {
        Module module = LAYOUTS[search.language->modules]->resolve(&search, import);
        vec_push(corpus->arena, &modules->answers, module);
    }
    return modules->answers.items[map_get(&modules->numbers, key, 0)];
}

Module modules_child(Modules *modules, const Language *language, Module parent, Str name) {
    ModuleSearch search = {modules, modules->corpus, modules->corpus->arena, language, parent.file, parent.path};
    if (!LAYOUTS[language->modules]->has_submodules || !module_is_found(parent)) return UNKNOWN_MODULE;
    return probe_path(&search, path_join(search.arena, parent.path, name));
}

StrList modules_other_titles(Modules *modules, FileIndex file) {
    Corpus *corpus = modules->corpus;
    ModuleSearch search = {
        modules, corpus, corpus->arena, corpus_language(corpus, file), file, path_parent(corpus_path(corpus, file))};
    const ModuleLayout *layout = search.language ? LAYOUTS[search.language->modules] : NULL;
    StrList titles = layout && layout->other_imports ? layout->other_imports(&search) : (StrList){0};
    for (size_t i = 0; i < titles.count; i++) titles.items[i] = title_of_module(titles.items[i]);
    return titles;
}

bool module_holds(Modules *modules, Module module, FileIndex file) {
    Corpus *corpus = modules->corpus;
    if (module.kind == MODULE_PACKAGE)
        return str_equal(module_path(corpus->arena, corpus_outline(corpus, file)->symbols.items[0].value, '.'),
                         module.path);
    return module.kind == MODULE_DIRECTORY && str_equal(path_parent(corpus_path(corpus, file)), module.path);
}
