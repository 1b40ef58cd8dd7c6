/* Looks names up in the corpus, and remembers the answers. */
#include "base/text/path.h"
#include "code/graph/binding/value.h"

Nodes definitions_named(Binder *binder, Str owner, Str name) {
    Arena *arena = binder->corpus->arena;
    Str key = str_format(arena, "%.*s %.*s", STR_ARG(owner), STR_ARG(name));
    if (map_add(arena, &binder->name_numbers, key, binder->named.count)) {
        Nodes all = nodes_named(binder->corpus, owner, name);
        size_t kept = 0;
        for (size_t i = 0; i < all.count; i++) {
            if (str_equal(node_symbol(all.items[i])->name, name)) all.items[kept++] = all.items[i];
        }
        all.count = kept;
        vec_push(arena, &binder->named, all);
    }
    return binder->named.items[map_get(&binder->name_numbers, key, 0)];
}

static uint64_t child_key(Node parent, Str name) { return hash64_seeded(name, node_key(parent)); }

/* Notes each definition of a file under its parent and name: the first with substance, else the first. */
static void index_children(Binder *binder, FileIndex file) {
    Arena *arena = binder->corpus->arena;
    const Outline *outline = corpus_outline(binder->corpus, file);
    for (uint32_t i = 1; i < outline->symbols.count; i++) {
        const Symbol *symbol = &outline->symbols.items[i];
        if (symbol->owner.len || symbol->flags & SYMBOL_PROPERTY || !symbol_is_definition(symbol->kind)) continue;
        size_t number = int_map_number(arena, &binder->child_numbers,
                                       child_key((Node){binder->corpus, file, symbol->parent}, symbol->name));
        if (number == binder->children.count) vec_push(arena, &binder->children, (Node){binder->corpus, file, i});
        Node *child = &binder->children.items[number];
        if (symbol_is_placeholder(node_symbol(*child)) && !symbol_is_placeholder(symbol))
            *child = (Node){binder->corpus, file, i};
    }
}

Node definition_in(Binder *binder, Node parent, Str name) {
    if (int_map_add(binder->corpus->arena, &binder->indexed_files, parent.file)) index_children(binder, parent.file);
    size_t number = int_map_find(&binder->child_numbers, child_key(parent, name));
    return number < binder->children.count ? binder->children.items[number] : NO_NODE;
}

static bool is_top_level(Node node, const Language *language) {
    const Symbol *symbol = node_symbol(node);
    bool is_visible = !symbol->parent || (language->nested_types_visible && symbol_is_type(symbol->kind));
    return is_visible && !symbol->owner.len && symbol_is_definition(symbol->kind) &&
           languages_are_kin(node_language(node), language);
}

static bool is_hidden_in_its_file(Node node) {
    if (!(node_symbol(node)->flags & SYMBOL_FILE_LOCAL)) return false;
    return !str_among(path_extension(node_path(node)), node_language(node)->header_extensions);
}

/* The directories that its path has in common with the reference's, as a length. */
static size_t nearness(const Binder *binder, Node node) {
    if (binder->from == NO_FILE) return 0;
    Str path = node_path(node);
    size_t shared = str_shared_prefix(path, corpus_path(binder->corpus, binder->from));
    return path_parent(str_slice(path, 0, shared)).len;
}

/* As a header and its source do. */
static bool share_a_stem(Node one, Node other) {
    return str_equal(path_without_extension(node_path(one)), path_without_extension(node_path(other)));
}

Value definition_at_top(Binder *binder, const Language *language, const Module *module, Str name) {
    Nodes candidates = definitions_named(binder, S(""), name);
    Node best = NO_NODE;
    Node placeholder = NO_NODE;
    bool is_tied = false;
    for (size_t i = 0; i < candidates.count; i++) {
        Node node = candidates.items[i];
        if (!is_top_level(node, language) || is_hidden_in_its_file(node)) continue;
        if (module && !module_holds(&binder->modules, *module, node.file)) continue;
        if (symbol_is_placeholder(node_symbol(node))) {
            placeholder = node;
        } else if (!node_exists(best) || nearness(binder, node) > nearness(binder, best)) {
            best = node;
            is_tied = false;
        } else if (nearness(binder, node) == nearness(binder, best) && !share_a_stem(node, best)) {
            is_tied = true;
        }
    }
    if (!is_tied) return value_of_node(VALUE_SYMBOL, node_exists(best) ? best : placeholder);
    /* Without overloads, the definitions for each platform are all the one function that a header declares. */
    if (node_exists(placeholder) && !language->overloads) return value_of_node(VALUE_SYMBOL, placeholder);
    return value_plain(VALUE_UNKNOWN_DEFINITION);
}
