#include "code/pack/overview.h"

#include <math.h>

#include "base/path.h"
#include "code/search/priors.h"

/* Only so many files' outlines are read, chosen by their size and by how many files import them. */
enum { FILES_READ_MAX = 500, SYMBOLS_SHOWN = 8, SYMBOLS_SHOWN_OF_ONE_FILE = 200 };

typedef struct {
    Node node;
    double weight;
} Weighed;

static int weightiest_first(const void *left, const void *right) {
    const Weighed *a = left;
    const Weighed *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(node_key(a->node), node_key(b->node));
}

static int source_order(const void *a, const void *b) {
    return COMPARE(((const Node *)a)->index, ((const Node *)b)->index);
}

static int weightiest_landmark_first(const void *left, const void *right) {
    const Landmark *a = left;
    const Landmark *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->file, b->file);
}

static int largest_first(const void *left, const void *right) {
    const Folder *a = left;
    const Folder *b = right;
    return a->files != b->files ? COMPARE(b->files, a->files) : str_compare(a->path, b->path);
}

static double users_of(Repo *repo, Str name) { return (double)repo_count_files(repo, key_of_reference(name)); }

/* The files that use its name, shared among those that define it; and its size, since a large class matters. */
static double weight_of(Repo *repo, Node node) {
    const Symbol *symbol = node_symbol(repo, node);
    double namesakes = (double)repo_count_files(repo, key_of_definition(S(""), symbol->name));
    double weight = log(1 + users_of(repo, symbol->name) / MAX(namesakes * namesakes, 1)) +
                    log(2.0 + symbol->end_line - symbol->start_line) / 2;
    return weight * prior_of_symbol(repo, node, false) * (str_starts(symbol->name, S("_")) ? 0.5 : 1);
}

/* A member of the table that its file returns, as in Lua. */
static bool is_exported_member(const Outline *outline, const Symbol *symbol) {
    for (size_t i = 0; symbol->owner.len && i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (str_is(import->alias, "default") && str_equal(import->name, symbol->owner)) return true;
    }
    return false;
}

static bool is_listed(Repo *repo, Node node, bool with_members) {
    const Symbol *symbol = node_symbol(repo, node);
    const Symbol *parent = node_symbol(repo, node_parent(repo, node));
    if (symbol->kind == SYMBOL_SECTION || symbol->kind == SYMBOL_ROUTE) return true;
    if (!symbol_is_definition(symbol->kind) || symbol_is_callable(parent->kind) || parent->kind == SYMBOL_TEST)
        return false;
    return with_members || is_exported_member(repo_outline(repo, node.file), symbol) || symbol_is_type(symbol->kind) ||
           (!symbol->parent && !symbol->owner.len);
}

static Landmark landmark_of(Repo *repo, FileIndex file, bool alone) {
    VEC(Weighed) all = {0};
    IntMap labels = {0};
    for (Node node = {file, 1}; node.index < repo_outline(repo, file)->symbols.count; node.index++) {
        if (is_listed(repo, node, alone) && int_map_add(repo->arena, &labels, hash64(node_label(repo, node))))
            vec_push(repo->arena, &all, (Weighed){node, weight_of(repo, node)});
    }
    vec_sort(&all, weightiest_first);
    Landmark landmark = {.file = file, .weight = log(2 + users_of(repo, keys_file_title(repo_path(repo, file))))};
    for (size_t i = 0; i < MIN(all.count, alone ? SYMBOLS_SHOWN_OF_ONE_FILE : SYMBOLS_SHOWN); i++) {
        vec_push(repo->arena, &landmark.symbols, all.items[i].node);
        landmark.weight += all.items[i].weight / (double)(i + 1);
    }
    landmark.unlisted = all.count - landmark.symbols.count;
    landmark.weight *= pow(prior_of_file(repo, file, false), 2);
    vec_sort(&landmark.symbols, source_order);
    return landmark;
}

/* Files come in path order, so a folder's files follow one another. */
static void count_in_folder(Arena *arena, Overview *overview, Str path, Str file) {
    size_t start = path.len + (path.len > 0);
    size_t slash = str_find_char(str_skip(file, start), '/');
    if (slash == STR_NONE) return;
    Str folder = str_slice(file, 0, start + slash);
    if (!overview->folders.count || !str_equal(vec_last(&overview->folders)->path, folder))
        vec_push(arena, &overview->folders, (Folder){folder, 0});
    vec_last(&overview->folders)->files++;
}

Overview overview_of(Repo *repo, Str path) {
    Overview overview = {0};
    VEC(Weighed) files = {0};
    for (FileIndex file = 0; file < repo->files.count; file++) {
        Str name = repo_path(repo, file);
        if (!path_is_within(name, path)) continue;
        overview.files++;
        count_in_folder(repo->arena, &overview, path, name);
        if (!path.len && str_starts(name, S("."))) continue;
        double weight = repo_language(repo, file)
                            ? log(repo_symbol_count(repo, file)) + log(2 + users_of(repo, keys_file_title(name)))
                            : 1;
        vec_push(repo->arena, &files, (Weighed){{file, 0}, weight * prior_of_file(repo, file, false)});
    }
    vec_sort(&files, weightiest_first);
    for (size_t i = 0; i < MIN(files.count, FILES_READ_MAX); i++) {
        Landmark landmark = landmark_of(repo, files.items[i].node.file, files.count == 1);
        vec_push(repo->arena, &overview.landmarks, landmark);
    }
    vec_sort(&overview.landmarks, weightiest_landmark_first);
    vec_sort(&overview.folders, largest_first);
    return overview;
}
