/* Types: their aliases, their members and their bases. */
#include "code/graph/binding/value.h"

enum { NESTING_MAX = 8 };

Value instance_of(Binder *binder, Value type) {
    while (type.kind == VALUE_SYMBOL) {
        const Symbol *symbol = node_symbol(type.node);
        if (!symbol_is_type(symbol->kind)) break;
        if (!symbol->value.len || symbol_is_placeholder(symbol)) return value_of_node(VALUE_INSTANCE, type.node);
        type = value_of_expression(binder, node_parent(type.node), symbol->value);
    }
    return type.kind == VALUE_INSTANCE ? type : value_plain(VALUE_UNKNOWN);
}

Node type_named(Binder *binder, Node scope, Str expression) {
    return instance_of(binder, value_of_expression(binder, scope, expression)).node;
}

Node owner_of(Binder *binder, Node member) {
    const Symbol *symbol = node_symbol(member);
    Node parent = node_parent(member);
    if (symbol->owner.len) return type_named(binder, parent, symbol->owner);
    const Symbol *around = node_symbol(parent);
    if (around->kind == SYMBOL_IMPL) return type_named(binder, node_parent(parent), around->value);
    return member.index && symbol_is_type(around->kind) ? parent : NO_NODE;
}

Node enclosing_type(Binder *binder, Node scope) {
    for (; scope.index; scope = node_parent(scope)) {
        const Symbol *symbol = node_symbol(scope);
        if (symbol_is_type(symbol->kind) || symbol->kind == SYMBOL_VARIABLE) return scope;
        if (symbol->kind != SYMBOL_METHOD) continue;
        Node owner = owner_of(binder, scope);
        return node_exists(owner) || symbol->owner.len ? owner : node_parent(scope);
    }
    return NO_NODE;
}

static void add_written_bases(Binder *binder, Node type, Nodes *bases) {
    const Outline *outline = node_outline(type);
    for (size_t i = 0; i < outline->refs.count; i++) {
        const Ref *ref = &outline->refs.items[i];
        if (ref->kind != REF_BASE || ref->from != type.index) continue;
        Node base = type_named(binder, node_parent(type), ref->expression);
        if (node_exists(base) && !node_equal(base, type)) vec_push(binder->corpus->arena, bases, base);
    }
}

static void add_bases_of_impl_blocks(Binder *binder, Node type, Nodes *bases) {
    Nodes namesakes = definitions_named(binder, S(""), node_symbol(type)->name);
    for (size_t i = 0; i < namesakes.count; i++) {
        Node block = namesakes.items[i];
        if (node_symbol(block)->kind != SYMBOL_IMPL) continue;
        binder_start(binder, block.file);
        Node extended = type_named(binder, node_parent(block), node_symbol(block)->value);
        if (node_equal(extended, type)) add_written_bases(binder, block, bases);
    }
}

Nodes bases_of(Binder *binder, Node type) {
    Arena *arena = binder->corpus->arena;
    size_t number = int_map_number(arena, &binder->base_numbers, node_key(type));
    if (number < binder->bases.count) return binder->bases.items[number];
    vec_push(arena, &binder->bases, (Nodes){0}); /* a cycle of bases finds this */
    if (binder->nesting == NESTING_MAX) return (Nodes){0};

    /* The answer is kept, so it must not depend on who asked first. */
    FileIndex asker = binder->from;
    unsigned asker_steps = binder->steps;
    binder->nesting++;
    binder_start(binder, type.file);
    Nodes bases = {0};
    add_written_bases(binder, type, &bases);
    const Language *language = node_language(type);
    if (language && language->has_impl_blocks) add_bases_of_impl_blocks(binder, type, &bases);
    binder->nesting--;
    binder->from = asker;
    binder->steps = asker_steps;
    binder->bases.items[number] = bases;
    return bases;
}

Node own_member(Binder *binder, Node type, Str name) {
    Node inside = definition_in(binder, type, name);
    if (node_exists(inside) && !symbol_is_placeholder(node_symbol(inside))) return inside;
    Nodes candidates = definitions_named(binder, node_symbol(type)->name, name);
    for (size_t i = 0; i < candidates.count; i++) {
        Node candidate = candidates.items[i];
        if (!symbol_is_placeholder(node_symbol(candidate)) && node_equal(owner_of(binder, candidate), type))
            return candidate;
    }
    return inside;
}

static bool is_an_object(Value value) {
    return value.kind == VALUE_INSTANCE || value.kind == VALUE_LIST || value.kind == VALUE_FOREIGN;
}

/* What a field holds, if every assignment to it agrees. */
static Value own_field(Binder *binder, Node type, Str name) {
    const Outline *outline = node_outline(type);
    Str value = S("");
    for (size_t i = 0; i < outline->fields.count; i++) {
        const Field *field = &outline->fields.items[i];
        if (field->owner != type.index || !str_equal(field->name, name)) continue;
        if (str_among(field->value, node_language(type)->empty_values)) continue;
        if (value.len && !str_equal(value, field->value)) return value_plain(VALUE_UNKNOWN);
        value = field->value;
    }
    if (!value.len) return value_plain(VALUE_NONE);
    /* A subclass may give a field another class or function, so only its instances are trusted. */
    Value held = value_of_expression(binder, type, value);
    return is_an_object(held) ? held : value_plain(VALUE_UNKNOWN);
}

static Value search_bases(Binder *binder, Node type, Step step) {
    Nodes bases = bases_of(binder, type);
    for (size_t i = 0; i < bases.count; i++) {
        Value member = type_member(binder, bases.items[i], step);
        if (value_is_found(member)) return member;
    }
    return value_plain(VALUE_NONE);
}

Value type_member(Binder *binder, Node type, Step step) {
    if (!binder_take_step(binder)) return value_plain(VALUE_UNKNOWN);
    if (!step.is_called) {
        Value field = own_field(binder, type, step.name);
        if (value_is_found(field)) return field;
    }
    Node own = own_member(binder, type, step.name);
    return node_exists(own) ? value_of_node(VALUE_SYMBOL, own) : search_bases(binder, type, step);
}

Value inherited_member(Binder *binder, Node type, Step step) {
    return binder_take_step(binder) ? search_bases(binder, type, step) : value_plain(VALUE_UNKNOWN);
}
