#include "code/graph/bind.h"

#include "code/graph/binding/overloads.h"
#include "code/graph/binding/value.h"

enum { ANCESTORS_MAX = 64 };

static Binding to_binding(Binder *binder, Value value) {
    /* Calling a module calls what it exports. */
    if (value.kind == VALUE_MODULE && value.module.kind == MODULE_FILE) {
        Value exported = file_member(binder, value.module.file, step_named(DEFAULT_EXPORT));
        Node file = {binder->corpus, value.module.file, 0};
        if (node_language(file) && node_language(file)->file_is_component) value = value_of_node(VALUE_SYMBOL, file);
        if (exported.kind == VALUE_SYMBOL) value = exported;
    }
    switch (value.kind) {
    case VALUE_SYMBOL:
    case VALUE_INSTANCE:
        return (Binding){BOUND, value.node, .dispatched = value.dispatched, .receiver = value.receiver};
    case VALUE_BASE: {
        Nodes bases = bases_of(binder, value.node);
        return bases.count ? (Binding){BOUND, .target = bases.items[0]} : (Binding){BOUND_OUTSIDE, .target = NO_NODE};
    }
    case VALUE_UNKNOWN: return (Binding){ANY_MEMBER, NO_NODE, .dispatched = true};
    case VALUE_MODULE:
    case VALUE_NAMESPACE:
    case VALUE_UNKNOWN_DEFINITION: return (Binding){ANY_DEFINITION, .target = NO_NODE};
    default: return (Binding){BOUND_OUTSIDE, .target = NO_NODE, .is_unresolved = value.is_unresolved};
    }
}

Binding bind_ref(Binder *binder, FileIndex file, const Ref *ref) {
    binder_start(binder, file);
    Node scope = {binder->corpus, file, ref->from};
    /* A base that has its heir's name is not the heir itself. */
    if (ref->kind == REF_BASE) scope = node_parent(scope);
    bool is_in_decorator = ref->kind == REF_USE && ref->line < node_symbol(scope)->name_line;
    if (is_in_decorator && node_language(scope)->class_body_is_scope) scope = node_parent(scope);
    Value value = value_of_ref(binder, scope, ref);
    /* To name a module is not to use what it exports, as to call it is. */
    bool names_a_module = ref->kind == REF_USE && value.kind == VALUE_MODULE && !value.language->scripts_share_globals;
    Binding binding = to_binding(binder, names_a_module ? value_plain(VALUE_OUTSIDE) : value);
    if (binding.kind != BOUND) return binding;
    OverloadChoice choice = overloads_choose(binder, binding.target, ref->arity);
    binding.target = choice.function;
    binding.ambiguous = choice.is_ambiguous || node_symbol(binding.target)->flags & SYMBOL_STAND_IN;
    /* As in `Trait::method(x)`. */
    if (node_language(scope)->instances_apart && node_symbol(node_parent(binding.target))->kind == SYMBOL_INTERFACE)
        binding.dispatched = true;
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

static void add_ancestors(Binder *binder, Nodes *types) {
    for (size_t i = 0; i < types->count; i++) {
        Nodes bases = bases_of(binder, types->items[i]);
        for (size_t j = 0; j < bases.count && types->count < ANCESTORS_MAX; j++) {
            if (!nodes_have(types, bases.items[j])) vec_push(binder->corpus->arena, types, bases.items[j]);
        }
    }
}

Nodes bind_lineage(Binder *binder, Node type) {
    bool is_new;
    Nodes *lineage = binder_memo(binder, MEMO_LINEAGE, node_key(type), sizeof *lineage, &is_new);
    if (!is_new) return *lineage;
    vec_push(binder->corpus->arena, lineage, type);
    add_ancestors(binder, lineage);
    return *lineage;
}

bool bind_inherits(Binder *binder, Node type, Node ancestor) {
    if (!node_exists(type) || !node_exists(ancestor)) return false;
    Nodes lineage = bind_lineage(binder, type);
    return nodes_have(&lineage, ancestor);
}
