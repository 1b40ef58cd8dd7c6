#include "code/graph/things.h"

#include "base/hash/hash.h"

enum { SEED_DECLARED = 1, SEED_DEFINED };

/* Two of one name differ, unless one declares what the other defines. */
static bool are_overloads(const Symbol *a, const Symbol *b) {
    if (!a->arity || !b->arity) return false;
    return a->arity != b->arity || a->shape != b->shape ||
           (a->flags & SYMBOL_DECLARATION) == (b->flags & SYMBOL_DECLARATION);
}

/* Whether a declaration in one file can stand for a definition in any other. */
static bool is_linked_by_name(Node node) {
    const Language *language = node_language(node);
    return language && language->reach == NAMES_FROM_ANYWHERE && !(node_symbol(node)->flags & SYMBOL_FILE_LOCAL);
}

static bool is_declaration(Node node) {
    const Symbol *symbol = node_symbol(node);
    bool names_its_own_struct = symbol->kind == SYMBOL_TYPE && str_equal(symbol->name, symbol->value);
    return symbol->flags & SYMBOL_DECLARATION || names_its_own_struct;
}

/* The A of `A::B::method`, if that is a type and no namespace; or "". */
static Str outer_type_name(Node member) {
    Str owner = node_symbol(member)->owner;
    if (!owner.len) return member.index ? node_owner_name(node_parent(member)) : S("");
    Str inner = expression_last_name(owner);
    if (inner.len == owner.len) return S("");
    Str outer = expression_last_name(str_slice(owner, 0, owner.len - inner.len - 1));
    return nodes_named(member.corpus, outer, inner).count ? outer : S("");
}

bool edges_same_thing(Node one, Node other) {
    if (one.corpus != other.corpus) return false;
    if (node_equal(one, other)) return true;
    if (!one.index || !other.index) return false;
    const Symbol *a = node_symbol(one);
    const Symbol *b = node_symbol(other);
    if (!str_equal(a->name, b->name) || symbol_is_type(a->kind) != symbol_is_type(b->kind)) return false;
    if ((a->flags | b->flags) & SYMBOL_PROPERTY || are_overloads(a, b)) return false;
    if (one.file == other.file && a->parent == b->parent && str_equal(a->owner, b->owner)) return true;
    return is_linked_by_name(one) && is_linked_by_name(other) && (is_declaration(one) || is_declaration(other)) &&
           str_equal(node_owner_name(one), node_owner_name(other)) &&
           str_equal(outer_type_name(one), outer_type_name(other));
}

static uint64_t scope_key(Node node) {
    const Symbol *symbol = node_symbol(node);
    return hash64_seeded(symbol->name, hash64_seeded(symbol->owner, node_key(node_parent(node))));
}

static uint64_t link_key(Node node, uint64_t seed) {
    return hash64_seeded(node_symbol(node)->name, hash64_seeded(node_owner_name(node), seed));
}

void things_file(Arena *arena, Groups *groups, Node node, size_t item) {
    bool is_linked = is_linked_by_name(node);
    if (is_linked) groups_add(arena, groups, link_key(node, is_declaration(node) ? SEED_DECLARED : SEED_DEFINED), item);
    if (!is_linked || !is_declaration(node)) groups_add(arena, groups, scope_key(node), item);
}

void things_find(const Groups *groups, Node node, Group found[THING_GROUPS]) {
    bool is_linked = is_linked_by_name(node);
    found[0] = groups_get(groups, is_linked && is_declaration(node) ? link_key(node, SEED_DEFINED) : scope_key(node));
    found[1] = is_linked ? groups_get(groups, link_key(node, SEED_DECLARED)) : (Group){0};
}

static bool is_repeat(const Groups *groups, const Nodes *earlier, Node node) {
    Group found[THING_GROUPS];
    things_find(groups, node, found);
    for (size_t i = 0; i < THING_GROUPS; i++) {
        for (size_t j = 0; j < found[i].count; j++) {
            if (edges_same_thing(earlier->items[found[i].items[j]], node)) return true;
        }
    }
    return false;
}

Nodes edges_distinct_things(Arena *arena, Nodes nodes) {
    Nodes distinct = {0};
    Groups groups = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = nodes.items[i];
        if (node.index && is_repeat(&groups, &distinct, node)) continue;
        things_file(arena, &groups, node, distinct.count);
        vec_push(arena, &distinct, node);
    }
    return distinct;
}
