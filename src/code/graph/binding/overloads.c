#include "code/graph/binding/overloads.h"

#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/graph/binding/value.h"
#include "code/graph/things.h"

static bool is_linked(Node function) { return node_language(function)->reach == NAMES_FROM_ANYWHERE; }

static uint64_t stem_key(Node node) {
    return hash64_seeded(path_without_extension(node_path(node)), hash64(node_owner_name(node)));
}

/* The same for all that are beside each other. */
static uint64_t set_key(Node function) {
    const Symbol *symbol = node_symbol(function);
    uint64_t place = hash64_seeded(symbol->owner, node_key(node_parent(function)));
    if (is_linked(function)) place = stem_key(function);
    return hash64_seeded(symbol->name, place) + symbol->kind;
}

static uint64_t signature_key(const Symbol *symbol) {
    return (uint64_t)symbol->shape * (ARITY_MAX + 1) + symbol->arity;
}

static void add(Arena *arena, Overloads *overloads, Node function) {
    groups_add(arena, &overloads->by_signature, signature_key(node_symbol(function)), overloads->all.count);
    vec_push(arena, &overloads->all, function);
}

static void add_siblings(Binder *binder, Node function, Overloads *overloads) {
    const Symbol *symbol = node_symbol(function);
    Group siblings = facts_children_named(binder, node_parent(function), symbol->name);
    for (size_t i = 0; i < siblings.count; i++) {
        Node sibling = {function.corpus, function.file, siblings.items[i]};
        const Symbol *other = node_symbol(sibling);
        if (other->kind == symbol->kind && str_equal(other->owner, symbol->owner))
            add(binder->corpus->arena, overloads, sibling);
    }
}

static void add_of_stem(Binder *binder, Node function, Overloads *overloads) {
    Arena *arena = binder->corpus->arena;
    const Symbol *symbol = node_symbol(function);
    Str owner = node_owner_name(function);
    Nodes namesakes = definitions_named(binder, owner, symbol->name);
    bool is_new;
    Groups *by_stem =
        binder_memo(binder, MEMO_STEMS, hash64_seeded(symbol->name, hash64(owner)), sizeof *by_stem, &is_new);
    for (size_t i = 0; is_new && i < namesakes.count; i++) groups_add(arena, by_stem, stem_key(namesakes.items[i]), i);
    Group group = groups_get(by_stem, stem_key(function));
    for (size_t i = 0; i < group.count; i++) {
        Node other = namesakes.items[group.items[i]];
        if (node_symbol(other)->kind == symbol->kind) add(arena, overloads, other);
    }
}

const Overloads *overloads_of(Binder *binder, Node function) {
    bool is_new;
    Overloads *overloads = binder_memo(binder, MEMO_OVERLOADS, set_key(function), sizeof *overloads, &is_new);
    if (!is_new) return overloads;
    if (is_linked(function)) {
        add_of_stem(binder, function, overloads);
    } else {
        add_siblings(binder, function, overloads);
    }
    return overloads;
}

Group overloads_like(const Overloads *overloads, const Symbol *symbol) {
    return groups_get(&overloads->by_signature, signature_key(symbol));
}

/* Lower is better: the same count, else more (defaults), else fewer (a variable list); then one with a body. */
static size_t arity_misfit(Node function, uint32_t arity) {
    const Symbol *symbol = node_symbol(function);
    size_t misfit = symbol->arity >= arity ? symbol->arity - arity : ARITY_MAX + arity - symbol->arity;
    if (!arity) misfit = 0;
    if (!symbol_accepts(symbol, arity)) misfit += (size_t)2 * ARITY_MAX;
    bool is_prototype = symbol_is_placeholder(symbol) && is_linked(function);
    return 2 * misfit + is_prototype;
}

static OverloadChoice choose_among(const Nodes *overloads, uint32_t arity) {
    OverloadChoice choice = {0};
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < overloads->count; i++) {
        size_t misfit = arity_misfit(overloads->items[i], arity);
        if (misfit > best) continue;
        choice.is_ambiguous = misfit == best;
        if (!choice.is_ambiguous) choice.function = overloads->items[i];
        best = misfit;
    }
    /* A list of any length fits too. */
    for (size_t i = 0; i < overloads->count; i++) {
        const Symbol *other = node_symbol(overloads->items[i]);
        bool is_open = other->takes.most == ARITY_MAX && symbol_accepts(other, arity);
        if (is_open && !edges_same_thing(overloads->items[i], choice.function)) choice.is_ambiguous = true;
    }
    return choice;
}

OverloadChoice overloads_choose(Binder *binder, Node function, uint32_t arity) {
    if (!node_symbol(function)->arity) return (OverloadChoice){.function = function};
    const Overloads *overloads = overloads_of(binder, function);
    if (overloads->all.count < 2) return (OverloadChoice){.function = function};
    bool is_new;
    uint64_t key = set_key(function) * (ARITY_MAX + 1) + arity;
    OverloadChoice *choice = binder_memo(binder, MEMO_CHOICES, key, sizeof *choice, &is_new);
    if (is_new) *choice = choose_among(&overloads->all, arity);
    return *choice;
}
