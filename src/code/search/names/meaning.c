#include "code/search/names/meaning.h"

#include "code/graph/edges.h"
#include "code/schemas/changes.h"
#include "code/search/names/lookup.h"
#include "code/search/priors.h"

enum { BASES_MAX = 50, EDITS_AT_LEAST = 2, BYTES_PER_EDIT = 4, PART_BYTES_MIN = 4 };

static bool has_body(Node node) {
    const Symbol *symbol = node_symbol(node);
    return symbol_is_definition(symbol->kind) && !(symbol->flags & SYMBOL_DECLARATION);
}

static bool is_named_after_its_type(Node node) {
    const Symbol *symbol = node_symbol(node);
    return str_equal(outline_owner_name(node_outline(node), symbol), symbol->name);
}

Nodes meaning_likely(Arena *arena, const Nodes *namesakes) {
    bool any_product = false;
    for (size_t i = 0; i < namesakes->count; i++) any_product |= role_is_product(namesakes->items[i]);
    Nodes good = {0};
    bool any_body = false;
    bool any_type = false;
    for (size_t i = 0; i < namesakes->count; i++) {
        Node node = namesakes->items[i];
        if (any_product && !role_is_product(node)) continue;
        vec_push(arena, &good, node);
        any_body |= has_body(node);
        any_type |= symbol_is_type(node_symbol(node)->kind);
    }
    Nodes likely = {0};
    for (size_t i = 0; i < good.count; i++) {
        Node node = good.items[i];
        bool is_constructor = symbol_is_callable(node_symbol(node)->kind) && is_named_after_its_type(node);
        if ((any_body && !has_body(node)) || (any_type && is_constructor)) continue;
        vec_push(arena, &likely, node);
    }
    return likely.count ? likely : good;
}

bool meaning_is_single(const Nodes *nodes) {
    for (size_t i = 1; i < nodes->count; i++) {
        if (!node_shares_file(nodes->items[i], nodes->items[0])) return false;
        if (!str_equal(node_label(nodes->items[i]), node_label(nodes->items[0]))) return false;
    }
    return true;
}

static Nodes members_named(Node type, Str name) {
    Nodes all = nodes_named(type.corpus, node_symbol(type)->name, name);
    Nodes own = {0};
    for (size_t i = 0; i < all.count; i++) {
        Node member = all.items[i];
        bool is_written_apart = node_symbol(member)->owner.len > 0;
        bool belongs = is_written_apart || node_equal(node_parent(member), type);
        if (belongs && str_equal(node_symbol(member)->name, name)) vec_push(type.corpus->arena, &own, member);
    }
    return own;
}

Nodes meaning_inherited(const Corpora *corpora, Name name) {
    Nodes named = name.qualifier.len ? lookup_exact(corpora, name.qualifier) : (Nodes){0};
    Nodes types = meaning_likely(corpora->arena, &named);
    if (types.count != 1) return (Nodes){0};
    Binder binder = binder_new(types.items[0].corpus);
    for (size_t i = 0; i < MIN(types.count, BASES_MAX); i++) {
        Nodes members = members_named(types.items[i], name.name);
        if (members.count) return members;
        Edges edges = edges_outgoing(&binder, types.items[i]);
        for (size_t j = 0; j < edges.list.count; j++) {
            const Edge *edge = &edges.list.items[j];
            if (edge->kind == EDGE_EXTENDS && edge->certainty == EDGE_CERTAIN)
                vec_push(corpora->arena, &types, edge->node);
        }
    }
    return (Nodes){0};
}

typedef struct {
    Node node;
    bool has_other_owner;
    size_t edits;
    double prior;
} Near;

typedef VEC(Near) NearList;

static int nearest_first(const void *left, const void *right) {
    const Near *a = left;
    const Near *b = right;
    if (a->has_other_owner != b->has_other_owner) return a->has_other_owner ? 1 : -1;
    if (a->edits != b->edits) return COMPARE(a->edits, b->edits);
    if (a->prior != b->prior) return COMPARE(b->prior, a->prior);
    return COMPARE(node_key(a->node), node_key(b->node));
}

/* SIZE_MAX when the two are not alike. Both are in lower case. A name that holds the other is like it. */
static size_t edits_between(Str wanted, Str name) {
    Str shorter = wanted.len < name.len ? wanted : name;
    Str longer = wanted.len < name.len ? name : wanted;
    size_t gap = longer.len - shorter.len;
    bool is_large_part = shorter.len >= PART_BYTES_MIN && (shorter.len == wanted.len || gap <= shorter.len);
    if (is_large_part && str_contains(longer, shorter)) return gap;
    size_t allowed = MAX(EDITS_AT_LEAST, wanted.len / BYTES_PER_EDIT);
    if (gap > allowed) return SIZE_MAX;
    size_t edits = str_distance(wanted, name);
    return edits <= allowed && edits < shorter.len ? edits : SIZE_MAX;
}

static void add_near_names(Node file, Name name, Str wanted, NearList *all) {
    Arena *arena = file.corpus->arena;
    bool is_schema = str_among(corpus_file(file.corpus, file.file)->format, "sql prisma graphql terraform");
    if (!node_language(file) && !is_schema) return;
    const Outline *outline = node_outline(file);
    for (Node node = {file.corpus, file.file, 1}; node.index < outline->symbols.count; node.index++) {
        const Symbol *symbol = &outline->symbols.items[node.index];
        /* A column is near only to a name with its table. */
        bool is_column = symbol->kind == SYMBOL_FIELD && lookup_qualifies(node, name.qualifier);
        bool is_table = symbol->kind == SYMBOL_SCHEMA && !change_of(symbol).len;
        if (!symbol_is_definition(symbol->kind) && !is_table && !is_column) continue;
        size_t edits = edits_between(wanted, str_lower(arena, symbol->name));
        if (edits == SIZE_MAX) continue;
        bool has_other_owner = edits && name.qualifier.len && !lookup_qualifies(node, name.qualifier);
        vec_push(arena, all, (Near){node, has_other_owner, edits, prior_of_file(file.corpus, file.file, false)});
    }
}

Nodes meaning_nearest(const Corpora *corpora, Name name, Node within, size_t limit) {
    NearList all = {0};
    Str wanted = str_lower(corpora->arena, name.name);
    for (size_t i = 0; i < corpora->count; i++) {
        for (Node file = {corpora->items[i], 0, 0}; file.file < file.corpus->files.count; file.file++) {
            if (!node_exists(within) || node_shares_file(file, within)) add_near_names(file, name, wanted, &all);
        }
    }
    vec_sort(&all, nearest_first);
    Nodes nodes = {0};
    for (size_t i = 0; i < MIN(all.count, limit); i++) vec_push(corpora->arena, &nodes, all.items[i].node);
    return nodes;
}
