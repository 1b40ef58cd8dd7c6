#include "code/graph/bind.h"

#include "base/text/path.h"
#include "code/graph/binding/value.h"

static Binding to_binding(Binder *binder, Value value) {
    /* Calling a module calls what it exports. */
    if (value.kind == VALUE_MODULE && value.module.kind == MODULE_FILE) {
        Value exported = file_member(binder, value.module.file, step_named(DEFAULT_EXPORT));
        if (exported.kind == VALUE_SYMBOL) value = exported;
    }
    switch (value.kind) {
    case VALUE_SYMBOL:
    case VALUE_INSTANCE: return (Binding){BOUND, value.node, .dispatched = value.dispatched};
    case VALUE_BASE: {
        Nodes bases = bases_of(binder, value.node);
        return bases.count ? (Binding){BOUND, .target = bases.items[0]} : (Binding){BOUND_OUTSIDE, .target = NO_NODE};
    }
    case VALUE_UNKNOWN: return (Binding){ANY_MEMBER, NO_NODE, .dispatched = true};
    case VALUE_MODULE:
    case VALUE_NAMESPACE:
    case VALUE_UNKNOWN_DEFINITION: return (Binding){ANY_DEFINITION, .target = NO_NODE};
    default: return (Binding){BOUND_OUTSIDE, .target = NO_NODE};
    }
}

/* Lower is better: the same count, else more (defaults), else fewer (a variable list); then one with a body. */
static size_t arity_misfit(const Symbol *symbol, uint32_t arity) {
    size_t misfit = symbol->arity >= arity ? symbol->arity - arity : ARITY_MAX + arity - symbol->arity;
    return 2 * misfit + symbol_is_placeholder(symbol);
}

static void choose_overload(Binder *binder, Binding *binding, uint32_t arity) {
    Corpus *corpus = binder->corpus;
    Node first = binding->target;
    const Symbol *symbol = node_symbol(first);
    if (!arity || !symbol->arity) return;
    Nodes overloads =
        definitions_named(binder, outline_owner_name(corpus_outline(corpus, first.file), symbol), symbol->name);
    Str stem = path_without_extension(corpus_path(corpus, first.file));
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < overloads.count; i++) {
        Node other = overloads.items[i];
        const Symbol *candidate = node_symbol(other);
        bool beside = str_equal(path_without_extension(node_path(other)), stem);
        if (!beside || !candidate->arity || candidate->kind != symbol->kind) continue;
        size_t misfit = arity_misfit(candidate, arity);
        if (misfit > best) continue;
        binding->ambiguous = misfit == best;
        if (!binding->ambiguous) binding->target = other;
        best = misfit;
    }
}

Binding bind_ref(Binder *binder, FileIndex file, const Ref *ref) {
    binder_start(binder, file);
    Node scope = {binder->corpus, file, ref->from};
    /* A base that has its heir's name is not the heir itself. */
    if (ref->kind == REF_BASE) scope = node_parent(scope);
    Binding binding = to_binding(binder, value_of_expression(binder, scope, ref->expression));
    if (binding.kind == BOUND) choose_overload(binder, &binding, ref->arity);
    return binding;
}

Binding bind_import(Binder *binder, FileIndex file, const Import *import) {
    binder_start(binder, file);
    Value value = value_imported(binder, file, import);
    if (value.kind != VALUE_MODULE) return to_binding(binder, value);
    if (value.module.kind == MODULE_FILE) return (Binding){BOUND, .target = {binder->corpus, value.module.file, 0}};
    return (Binding){ANY_DEFINITION, .target = NO_NODE};
}

Node bind_owner(Binder *binder, Node member) {
    binder_start(binder, member.file);
    return owner_of(binder, member);
}

static bool inherits(Binder *binder, Node type, Node ancestor) {
    if (node_equal(type, ancestor)) return true;
    Nodes bases = binder_take_step(binder) ? bases_of(binder, type) : (Nodes){0};
    for (size_t i = 0; i < bases.count; i++) {
        if (inherits(binder, bases.items[i], ancestor)) return true;
    }
    return false;
}

bool bind_inherits(Binder *binder, Node type, Node ancestor) {
    if (!node_exists(type) || !node_exists(ancestor)) return false;
    binder_start(binder, type.file);
    return inherits(binder, type, ancestor);
}
