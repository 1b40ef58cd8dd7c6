/* The files that get a row, and the definitions that each row names. */
#include <math.h>

#include "code/overview/area.h"
#include "code/parse/titles.h"

/* A file's weight comes from its best few definitions. */
enum { SYMBOLS_WEIGHED = 8 };
/* A file with no more top-level definitions than this, such as one class, also lists their members. */
enum { FEW_DEFINITIONS = 2 };
enum { TABLE_SYMBOLS_MIN = 1000 };

#define ROUTE_WEIGHT 4.0
#define SIZE_EXPONENT 0.15 /* a file of ten times the words weighs 1.4 times as much */
#define PRIVATE_FACTOR 0.5
#define MEMBER_FACTOR 0.6

typedef struct {
    Node node;
    double weight;
} Weighed;

static int weightiest_first(const void *left, const void *right) {
    const Weighed *a = left;
    const Weighed *b = right;
    if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
    return COMPARE(node_key(a->node), node_key(b->node));
}

static bool is_private(Node node) {
    const Symbol *symbol = node_symbol(node);
    bool is_go = str_is(corpus_file(node.corpus, node.file)->format, "go");
    if (is_go && symbol->name.len && ascii_is_lower(symbol->name.data[0])) return true;
    return str_starts(symbol->name, S("_")) || symbol->flags & SYMBOL_FILE_LOCAL;
}

/* Such as a header of registers. Looking up the users of each would be half the time of a map of Linux. */
static bool is_one_of_a_table(const Area *area, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (!corpus_is_large(area->corpus) || area->files.count == 1) return false;
    return symbol->end_line == symbol->start_line && corpus_symbol_count(node.corpus, node.file) > TABLE_SYMBOLS_MIN;
}

/* The files that use its name, shared among those that define it. */
static double share_of_users(const Area *area, Node node) {
    if (is_one_of_a_table(area, node)) return 0;
    Str name = node_symbol(node)->name;
    double users = area_users_of(area, name);
    if (users <= 0) return 0;
    double namesakes = (double)corpus_count_files(area->corpus, clue_definition(name));
    return users / MAX(namesakes * namesakes, 1);
}

/* By its users, and by its size, since a large class matters. */
static double weight_of(const Area *area, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (symbol->kind == SYMBOL_ROUTE) return ROUTE_WEIGHT * prior_of_symbol(node, false);
    double weight = log(1 + share_of_users(area, node)) + log(2.0 + symbol->end_line - symbol->start_line) / 2;
    if (is_private(node)) weight *= PRIVATE_FACTOR;
    if (symbol->parent && !symbol_is_type(symbol->kind)) weight *= MEMBER_FACTOR;
    return weight * prior_of_symbol(node, false);
}

/* A method that is written outside its type, as in Go or Lua, stands at the top of its file and so is listed. */
static bool is_listed(Node node, bool with_members, bool is_alone) {
    const Symbol *symbol = node_symbol(node);
    const Symbol *parent = node_symbol(node_parent(node));
    if (symbol->kind == SYMBOL_SECTION || symbol->kind == SYMBOL_ROUTE) return true;
    if (symbol->kind == SYMBOL_SCHEMA) return true;
    /* Only in the map of their own file. */
    if (symbol_is_entry(symbol->kind)) return is_alone && !parent->parent;
    if (!symbol_is_definition(symbol->kind) || symbol_is_callable(parent->kind) || parent->kind == SYMBOL_TEST)
        return false;
    return with_members || symbol_is_type(symbol->kind) || !symbol->parent || symbol->owner.len;
}

/* A module that only wraps the next, as `module Shop` does round `class Cart`. */
static bool is_namespace(const Outline *outline, uint32_t index) {
    if (index + 1 >= outline->symbols.count) return false;
    const Symbol *symbol = &outline->symbols.items[index];
    const Symbol *inner = symbol + 1;
    bool can_wrap = symbol->kind == SYMBOL_MODULE || symbol_is_type(symbol->kind);
    bool is_wrapped = inner->parent == index && (inner->kind == SYMBOL_MODULE || symbol_is_type(inner->kind));
    return can_wrap && is_wrapped && inner->first_line <= symbol->name_line + 2 &&
           inner->end_line + 1 == symbol->end_line;
}

typedef VEC(Weighed) WeighedNodes;

static WeighedNodes weigh_definitions(const Area *area, FileIndex file, bool with_members) {
    Corpus *corpus = area->corpus;
    const Outline *outline = corpus_outline(corpus, file);
    WeighedNodes all = {0};
    IntMap labels = {0};
    for (Node node = {corpus, file, 1}; node.index < outline->symbols.count; node.index++) {
        if (!is_listed(node, with_members, area->files.count == 1) || is_namespace(outline, node.index)) continue;
        if (int_map_add(corpus->arena, &labels, hash64(node_label(node))))
            vec_push(corpus->arena, &all, (Weighed){node, weight_of(area, node)});
    }
    return all;
}

static Landmark landmark_of(const Area *area, const AreaFile *file) {
    Corpus *corpus = area->corpus;
    bool is_alone = area->files.count == 1;
    WeighedNodes all = weigh_definitions(area, file->file, is_alone);
    if (!is_alone && all.count <= FEW_DEFINITIONS) all = weigh_definitions(area, file->file, true);
    vec_sort(&all, weightiest_first);
    Landmark landmark = {.file = file->file, .weight = log(2 + area_users_of(area, title_of_file(file->path)))};
    for (size_t i = 0; i < all.count; i++) {
        vec_push(corpus->arena, &landmark.symbols, all.items[i].node);
        bool is_overlay = node_symbol(all.items[i].node)->flags & SYMBOL_OVERLAY;
        if (i < SYMBOLS_WEIGHED && !is_overlay) landmark.weight += all.items[i].weight / (double)(i + 1);
    }
    double size = pow(1.0 + corpus_file(corpus, file->file)->terms, SIZE_EXPONENT);
    landmark.weight *= size * file->prior;
    return landmark;
}

/* Appends the landmarks among the files that `weights` gives a weight. Their outlines decide the final order. */
static void add_landmarks(const Area *area, const double *weights, size_t limit, Landmarks *landmarks) {
    Arena *arena = area->corpus->arena;
    Positions read = overview_spread(area, weights, limit - landmarks->count);
    Landmark *by_position = ARENA_NEW(arena, Landmark, area->files.count);
    double *refined = ARENA_NEW(arena, double, area->files.count);
    for (size_t i = 0; i < read.count; i++) {
        size_t position = read.items[i];
        by_position[position] = landmark_of(area, &area->files.items[position]);
        refined[position] = by_position[position].weight;
    }
    Positions order = overview_spread(area, refined, read.count);
    for (size_t i = 0; i < order.count; i++) vec_push(arena, landmarks, by_position[order.items[i]]);
}

Landmarks overview_landmarks(const Area *area, size_t limit) {
    double *product = ARENA_NEW(area->corpus->arena, double, area->files.count);
    double *others = ARENA_NEW(area->corpus->arena, double, area->files.count);
    for (size_t i = 0; i < area->files.count; i++) {
        const AreaFile *file = &area->files.items[i];
        if (file->is_hidden && !area->path.len) continue;
        double *weights = is_product_file(file) ? product : others;
        weights[i] = file->weight;
    }
    /* Tests, documents and generated code get a row only when all of the product has one. */
    Landmarks landmarks = {0};
    add_landmarks(area, product, limit, &landmarks);
    add_landmarks(area, others, limit, &landmarks);
    return landmarks;
}
