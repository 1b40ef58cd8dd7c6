#include "code/graph/members.h"

#include "code/graph/binding/overloads.h"
#include "code/graph/binding/value.h"
#include "code/graph/things.h"

static void add_children(Binder *binder, Node parent, Nodes *members) {
    Group children = facts_children(binder, parent);
    for (size_t i = 0; i < children.count; i++) {
        Node child = {parent.corpus, parent.file, children.items[i]};
        if (symbol_is_definition(node_symbol(child)->kind)) vec_push(parent.corpus->arena, members, child);
    }
}

static void add_members_apart(Binder *binder, Node type, FileIndex file, Nodes *members) {
    const Outline *outline = corpus_outline(binder->corpus, file);
    for (Node node = {type.corpus, file, 1}; node.index < outline->symbols.count; node.index++) {
        const Symbol *symbol = &outline->symbols.items[node.index];
        bool is_apart = symbol->owner.len || outline->symbols.items[symbol->parent].kind == SYMBOL_IMPL;
        if (!is_apart || !symbol_is_definition(symbol->kind)) continue;
        if (str_equal(outline_owner_name(outline, symbol), node_symbol(type)->name) &&
            node_equal(bind_owner(binder, node), type))
            vec_push(type.corpus->arena, members, node);
    }
}

Nodes members_of_type(Binder *binder, Node type) {
    Nodes members = {0};
    add_children(binder, type, &members);
    if (!symbol_is_type(node_symbol(type)->kind)) return members;
    add_members_apart(binder, type, type.file, &members);
    /* A file that gives it a member has to name it. */
    FileIndexes files = corpus_files_with(type.corpus, clue_use(node_symbol(type)->name));
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i] != type.file) add_members_apart(binder, type, files.items[i], &members);
    }
    return members;
}

bool members_is_constructor(Binder *binder, Node node) {
    const Symbol *symbol = node_symbol(node);
    const Language *language = node_language(node);
    if (!language || !node.index) return false;
    bool has_the_name = language->constructors ? str_among(symbol->name, language->constructors)
                                               : str_equal(symbol->name, node_owner_name(node));
    return has_the_name && node_exists(bind_owner(binder, node));
}

Node members_body_of(Binder *binder, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (!(symbol->flags & SYMBOL_DECLARATION) || symbol->kind != SYMBOL_METHOD || !node_language(node)->open_namespaces)
        return node;
    binder_start(binder, node.file);
    Node first = own_member(binder, node_parent(node), symbol->name);
    Nodes overloads = node_exists(first) ? overloads_of(binder, first)->all : (Nodes){0};
    for (size_t i = 0; i < overloads.count; i++) {
        Node other = overloads.items[i];
        if (!(node_symbol(other)->flags & SYMBOL_DECLARATION) && edges_same_thing(node, other)) return other;
    }
    return node;
}
