#include "code/search/names/meaning.h"

#include "code/graph/edges.h"
#include "code/search/names/lookup.h"
#include "code/search/priors.h"

enum { BASES_MAX = 50 };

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
