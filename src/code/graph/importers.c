#include "code/graph/importers.h"

#include "base/text/path.h"

typedef struct {
    FileIndex file;
    size_t nearness;
} Candidate;

StrList importers_titles(Binder *binder, Node file) {
    Corpus *corpus = binder->corpus;
    Str path = path_join(corpus->arena, corpus->root, path_without_extension(node_path(file)));
    StrList titles = {0};
    StrList others = modules_other_titles(&binder->modules, file.file);
    for (size_t i = 0; i < others.count; i++) vec_push(corpus->arena, &titles, others.items[i]);
    if (!str_list_has(&titles, path_name(path))) vec_push(corpus->arena, &titles, path_name(path));
    if (!str_list_has(&titles, path_name(path_parent(path))))
        vec_push(corpus->arena, &titles, path_name(path_parent(path)));
    return titles;
}

/* Whether it takes the file, or anything from it. */
static bool imports_from(Binder *binder, FileIndex importer, const Import *import, Node file) {
    if (str_equal(import->module, THIS_MODULE)) return false;
    Module module = modules_resolve(&binder->modules, importer, import->module);
    if (module.file == file.file) return true;
    if (module.kind == MODULE_DIRECTORY && node_language(file)->reach == NAMES_FROM_DIRECTORY)
        return module_holds(&binder->modules, module, file.file);
    return bind_import(binder, importer, import).target.file == file.file;
}

static void add_first_import(Binder *binder, FileIndex importer, Node file, Edges *edges) {
    const Outline *outline = corpus_outline(binder->corpus, importer);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (!imports_from(binder, importer, import, file)) continue;
        vec_push(binder->corpus->arena, &edges->list,
                 edge_of_import(EDGE_CERTAIN, (Node){binder->corpus, importer, 0}, importer, import));
        return;
    }
}

static int nearest_first(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return a->nearness != b->nearness ? COMPARE(b->nearness, a->nearness) : COMPARE(a->file, b->file);
}

void importers_add(Binder *binder, Node file, size_t file_limit, Edges *edges) {
    Corpus *corpus = binder->corpus;
    StrList titles = importers_titles(binder, file);
    VEC(Candidate) candidates = {0};
    IntMap seen = {0};
    int_map_add(corpus->arena, &seen, file.file);
    for (size_t i = 0; i < titles.count; i++) {
        FileIndexes files = corpus_files_with(corpus, clue_reference(titles.items[i]));
        for (size_t j = 0; j < files.count; j++) {
            FileIndex other = files.items[j];
            if (languages_are_kin(corpus_language(corpus, other), node_language(file)) &&
                int_map_add(corpus->arena, &seen, other))
                vec_push(corpus->arena, &candidates,
                         (Candidate){other, str_shared_prefix(corpus_path(corpus, other), node_path(file))});
        }
    }
    vec_sort(&candidates, nearest_first);
    edges->partial |= candidates.count > file_limit;
    for (size_t i = 0; i < MIN(candidates.count, file_limit); i++)
        add_first_import(binder, candidates.items[i].file, file, edges);
}
