#include "code/graph/overrides.h"

#include "base/hash/hash.h"
#include "code/graph/binding/overloads.h"
#include "code/graph/binding/value.h"
#include "code/graph/members.h"
#include "code/graph/structural.h"
#include "code/graph/things.h"

typedef struct {
    Node method;
    Node base;
    Fit fit;
} Override;

typedef VEC(Override) Overrides;

static bool can_override(Binder *binder, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (node_is_external(node) || !node_language(node) || !symbol_is_definition(symbol->kind) ||
        symbol_is_type(symbol->kind))
        return false;
    /* Of variables, only a property with code of its own: another just hides its namesake. */
    if (symbol->kind == SYMBOL_VARIABLE && !node_language(node)->virtual_words) return false;
    return !members_is_constructor(binder, node);
}

static void add_lineage(Binder *binder, Node type, size_t from, Nodes *types) {
    Nodes lineage = node_exists(type) ? bind_lineage(binder, type) : (Nodes){0};
    for (size_t i = from; i < lineage.count; i++) {
        if (!nodes_have(types, lineage.items[i])) vec_push(binder->corpus->arena, types, lineage.items[i]);
    }
}

/* The types whose members the method can override. */
static Nodes types_above(Binder *binder, Node method) {
    Node parent = node_parent(method);
    const Symbol *around = node_symbol(parent);
    Nodes named = around->kind == SYMBOL_IMPL ? written_bases(binder, parent) : (Nodes){0};
    if (node_language(method)->instances_apart) return named;
    Nodes types = {0};
    for (size_t i = 0; i < named.count; i++) add_lineage(binder, named.items[i], 0, &types);
    Node owner = bind_owner(binder, method);
    /* A block that extends a protocol gives it defaults. */
    bool is_default = around->kind == SYMBOL_IMPL && node_exists(owner) && node_symbol(owner)->kind == SYMBOL_INTERFACE;
    add_lineage(binder, owner, is_default ? 0 : 1, &types);
    if (around->kind == SYMBOL_VARIABLE && around->value.len) {
        binder_start(binder, parent.file);
        Value declared = value_of_expression(binder, node_parent(parent), around->value);
        if (declared.kind == VALUE_INSTANCE) add_lineage(binder, declared.node, 0, &types);
    }
    return types;
}

static Fit override_fit(Binder *binder, Node method, Node base) {
    const Symbol *own = node_symbol(method);
    const Symbol *theirs = node_symbol(base);
    bool is_abstract = theirs->flags & SYMBOL_DECLARATION;
    if (theirs->flags & SYMBOL_NOT_INHERITED || (node_language(method)->embeds && !is_abstract)) return FITS_NOT;
    if (symbol_is_callable(own->kind) != symbol_is_callable(theirs->kind) || symbol_is_type(theirs->kind))
        return FITS_NOT;
    if (own->arity && own->arity == theirs->arity && own->shape == theirs->shape) return FITS;
    const Overloads *siblings = overloads_of(binder, method);
    const Overloads *rivals = overloads_of(binder, base);
    if (!own->arity || !theirs->arity) {
        bool has_choice = node_language(method)->implicit_self && (siblings->all.count > 1 || rivals->all.count > 1);
        return has_choice && own->takes.most != theirs->takes.most ? FITS_NOT : FITS;
    }
    bool has_better_match = overloads_like(siblings, theirs).count || overloads_like(rivals, own).count;
    if (own->arity != theirs->arity || has_better_match) return FITS_NOT;
    /* The types differ, as they do where the base is generic. */
    bool is_marked = own->start_line < own->name_line;
    return is_abstract || is_marked ? FITS : FITS_PERHAPS;
}

/* The type's members of the method's name; of several overloads, just that with its parameters, if one has them. */
static Group members_like(Binder *binder, Node type, Node method) {
    const Symbol *own = node_symbol(method);
    Group members = facts_children_named(binder, type, own->name);
    if (members.count < 2 || !own->arity) return members;
    const Overloads *overloads = overloads_of(binder, (Node){type.corpus, type.file, members.items[0]});
    Group like = overloads_like(overloads, own);
    Group exact = {0};
    for (size_t i = 0; i < like.count; i++) {
        Node member = overloads->all.items[like.items[i]];
        if (node_equal(node_parent(member), type)) vec_push(type.corpus->arena, &exact, member.index);
    }
    return exact.count ? exact : members;
}

/* Those that its type, or its block, names. */
static void add_declared(Binder *binder, Node method, Overrides *found) {
    Nodes types = types_above(binder, method);
    for (size_t i = 0; i < types.count; i++) {
        Node type = types.items[i];
        Group members = members_like(binder, type, method);
        for (size_t j = 0; j < members.count; j++) {
            Node base = {type.corpus, type.file, members.items[j]};
            Fit fit = override_fit(binder, method, base);
            if (fit != FITS_NOT) vec_push(type.corpus->arena, found, (Override){method, base, fit});
        }
    }
}

/* The methods of that name in structural interfaces. */
static Nodes wanted_methods(Binder *binder, Str name) {
    bool is_new;
    Nodes *wanted = binder_memo(binder, MEMO_INTERFACES, hash64(name), sizeof *wanted, &is_new);
    Nodes namesakes = is_new ? definitions_named(binder, S(""), name) : (Nodes){0};
    for (size_t i = 0; i < namesakes.count; i++) {
        if (node_is_structural_interface(node_parent(namesakes.items[i])))
            vec_push(binder->corpus->arena, wanted, namesakes.items[i]);
    }
    return *wanted;
}

static bool has_base(const Overrides *overrides, Node base) {
    for (size_t i = 0; i < overrides->count; i++) {
        if (node_equal(overrides->items[i].base, base)) return true;
    }
    return false;
}

static Overrides bases_of_method(Binder *binder, Node method) {
    Overrides found = {0};
    if (!can_override(binder, method)) return found;
    add_declared(binder, method, &found);
    const Language *language = node_language(method);
    if (!language->only_structural || node_symbol(method)->kind != SYMBOL_METHOD) return found;
    Overrides declared = found; /* only these can repeat, and `found` may grow to thousands */
    Nodes wanted = wanted_methods(binder, node_symbol(method)->name);
    for (size_t i = 0; i < wanted.count && !corpus_should_stop(binder->corpus); i++) {
        Node base = wanted.items[i];
        if (!languages_are_kin(node_language(base), language) || has_base(&declared, base)) continue;
        Fit fit = structural_method_fit(binder, method, base);
        if (fit != FITS_NOT) vec_push(binder->corpus->arena, &found, (Override){method, base, fit});
    }
    return found;
}

/* What the methods of one name declare that they override, by their bases. */
typedef struct {
    Overrides all;
    Groups by_base;
} Overriders;

/* It is listed where it has its body. */
static bool is_defined_elsewhere(Binder *binder, Node method) {
    if (!(node_symbol(method)->flags & SYMBOL_DECLARATION)) return false;
    Node body = members_body_of(binder, method);
    return !node_equal(body, method);
}

static const Overriders *overriders_named(Binder *binder, Str name) {
    bool is_new;
    Overriders *known = binder_memo(binder, MEMO_OVERRIDERS, hash64(name), sizeof *known, &is_new);
    if (!is_new) return known;
    Nodes namesakes = definitions_named(binder, S(""), name);
    for (size_t i = 0; i < namesakes.count && !corpus_should_stop(binder->corpus); i++) {
        Node method = namesakes.items[i];
        if (can_override(binder, method) && !is_defined_elsewhere(binder, method))
            add_declared(binder, method, &known->all);
    }
    for (size_t i = 0; i < known->all.count; i++)
        things_file(binder->corpus->arena, &known->by_base, known->all.items[i].base, i);
    return known;
}

static Overrides implementations_of_method(Binder *binder, Node base) {
    Arena *arena = binder->corpus->arena;
    Overrides found = {0};
    if (!can_override(binder, base) || !node_owner_name(base).len) return found;
    Str name = node_symbol(base)->name;
    const Overriders *overriders = overriders_named(binder, name);
    IntMap seen = {0};
    Group groups[THING_GROUPS];
    things_find(&overriders->by_base, base, groups);
    for (size_t i = 0; i < THING_GROUPS; i++) {
        for (size_t j = 0; j < groups[i].count; j++) {
            Override each = overriders->all.items[groups[i].items[j]];
            if (edges_same_thing(each.base, base) && int_map_add(arena, &seen, node_key(each.method)))
                vec_push(arena, &found, each);
        }
    }
    Nodes namesakes =
        node_is_structural_interface(node_parent(base)) ? definitions_named(binder, S(""), name) : (Nodes){0};
    for (size_t i = 0; i < namesakes.count && !corpus_should_stop(binder->corpus); i++) {
        Node method = namesakes.items[i];
        bool is_kin = languages_are_kin(node_language(method), node_language(base));
        if (!is_kin || !symbol_is_callable(node_symbol(method)->kind) || edges_same_thing(method, base)) continue;
        Fit fit = int_map_add(arena, &seen, node_key(method)) ? structural_method_fit(binder, method, base) : FITS_NOT;
        if (fit != FITS_NOT) vec_push(arena, &found, (Override){method, base, fit});
    }
    return found;
}

/* From each method's ties to those between their types, where no type names its interfaces. */
static Overrides between_types(Binder *binder, Node type, bool upwards) {
    Overrides found = {0};
    IntMap seen = {0};
    const Language *language = node_language(type);
    Nodes methods = language && language->only_structural ? members_of_type(binder, type) : (Nodes){0};
    for (size_t i = 0; i < methods.count; i++) {
        Overrides ties =
            upwards ? bases_of_method(binder, methods.items[i]) : implementations_of_method(binder, methods.items[i]);
        for (size_t j = 0; j < ties.count; j++) {
            Override tie = {bind_owner(binder, ties.items[j].method), node_parent(ties.items[j].base), FITS_NOT};
            if (!node_exists(tie.method) ||
                !int_map_add(type.corpus->arena, &seen, node_key(upwards ? tie.base : tie.method)))
                continue;
            tie.fit = structural_fit(binder, tie.method, tie.base);
            if (tie.fit != FITS_NOT) vec_push(type.corpus->arena, &found, tie);
        }
    }
    return found;
}

static void add_edges(Binder *binder, Node node, bool upwards, Edges *edges) {
    Overrides found;
    if (symbol_is_type(node_symbol(node)->kind)) {
        found = between_types(binder, node, upwards);
    } else {
        found = upwards ? bases_of_method(binder, node) : implementations_of_method(binder, node);
    }
    for (size_t i = 0; i < found.count; i++) {
        Override each = found.items[i];
        const Symbol *base = node_symbol(each.base);
        Node body = members_body_of(binder, each.base);
        bool is_abstract = symbol_is_type(base->kind) || node_symbol(body)->flags & SYMBOL_DECLARATION;
        vec_push(node.corpus->arena, &edges->list,
                 (Edge){is_abstract ? EDGE_IMPLEMENTS : EDGE_OVERRIDES,
                        each.fit == FITS ? EDGE_CERTAIN : EDGE_NAME_ONLY, upwards ? body : each.method,
                        each.method.file, node_symbol(each.method)->name_line, .detail = base->name});
    }
}

void overrides_add_bases(Binder *binder, Node node, Edges *edges) { add_edges(binder, node, true, edges); }

void overrides_add_implementations(Binder *binder, Node node, Edges *edges) { add_edges(binder, node, false, edges); }

bool overrides_may_run(Binder *binder, Node method, Node base, Node receiver) {
    if (!receiver.index || node_is_structural_interface(receiver) || node_equal(receiver, bind_owner(binder, base)))
        return true;
    return bind_inherits(binder, bind_owner(binder, method), receiver);
}

Edges overrides_run_by(Binder *binder, const Edge *call) {
    Edges all = {0};
    if (call->is_dispatched && symbol_is_callable(node_symbol(call->node)->kind))
        overrides_add_implementations(binder, call->node, &all);
    size_t kept = 0;
    for (size_t i = 0; i < all.list.count; i++) {
        if (overrides_may_run(binder, all.list.items[i].node, call->node, call->receiver))
            all.list.items[kept++] = all.list.items[i];
    }
    all.list.count = kept;
    return all;
}
