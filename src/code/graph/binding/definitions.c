/* Looks names up in the corpus, and remembers the answers. */
#include "base/hash/hash.h"
#include "base/text/path.h"
#include "code/graph/binding/value.h"
#include "code/search/files/traits.h"

Nodes definitions_named(Binder *binder, Str owner, Str name) {
    bool is_new;
    Nodes *known = binder_memo(binder, MEMO_NAMESAKES, hash64_seeded(name, hash64(owner)), sizeof *known, &is_new);
    if (!is_new) return *known;
    Nodes all = nodes_named(binder->corpus, owner, name);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (str_equal(node_symbol(all.items[i])->name, name)) all.items[kept++] = all.items[i];
    }
    all.count = kept;
    *known = all;
    return all;
}

/* The first with substance, else the first. */
Node definition_in(Binder *binder, Node parent, Str name) {
    Group children = facts_children_named(binder, parent, name);
    Node found = NO_NODE;
    for (size_t i = 0; i < children.count; i++) {
        Node child = {parent.corpus, parent.file, children.items[i]};
        const Symbol *symbol = node_symbol(child);
        /* A method with an owner is no member of the scope that it is written in. */
        if (symbol->owner.len || symbol->flags & SYMBOL_PROPERTY || !symbol_is_definition(symbol->kind)) continue;
        if (!symbol_is_placeholder(symbol)) return child;
        if (!node_exists(found)) found = child;
    }
    return found;
}

/* Also the `tag` of `typedef struct tag { } name;`, which outlines put inside `name`. */
static bool is_type_at_top(Node node) {
    const Symbol *symbol = node_symbol(node);
    const Symbol *around = node_symbol(node_parent(node));
    if (!symbol_is_type(symbol->kind)) return false;
    bool is_tag = symbol_is_type(around->kind) && !around->parent && around->start_line == symbol->start_line &&
                  str_starts(node_signature(node_parent(node)), S("typedef"));
    return !symbol->parent || is_tag;
}

bool definition_is_open_constant(Node node) {
    Node around = node_parent(node);
    if (node_symbol(node)->flags & SYMBOL_UNSCOPED) return true;
    return node_language(node)->open_namespaces && node_symbol(around)->kind == SYMBOL_TYPE && is_type_at_top(around);
}

static bool is_top_level(Node node, const Language *language) {
    const Symbol *symbol = node_symbol(node);
    if (!symbol_is_definition(symbol->kind) || symbol->owner.len || !languages_are_kin(node_language(node), language))
        return false;
    if (!symbol->parent || (language->nested_types_visible && symbol_is_type(symbol->kind))) return true;
    return definition_is_open_constant(node) || (language->open_namespaces && is_type_at_top(node));
}

static bool is_in_header(Node node) {
    return str_among(path_extension(node_path(node)), node_language(node)->header_extensions);
}

bool definition_is_hidden(Node node) {
    const Symbol *symbol = node_symbol(node);
    const Language *language = node_language(node);
    if (!language || !language->header_extensions) return symbol->flags & SYMBOL_FILE_LOCAL;
    bool is_linked =
        symbol->kind != SYMBOL_MACRO && symbol->kind != SYMBOL_TYPE && !(symbol->flags & SYMBOL_FILE_LOCAL);
    return !is_linked && !is_in_header(node);
}

/* The definitions of one name that other files can see, in path order. */
typedef struct {
    Nodes nodes;
    Groups groups;     /* by group_key */
    Groups in_product; /* likewise, without those in tests, examples and tools; only for C and its kin */
} TopLevel;

/* `module` is NULL for the whole repository. */
static uint64_t group_key(const Module *module, bool is_placeholder) {
    uint64_t place = module ? hash64_seeded(module->path, module->kind) : 0;
    return 2 * place + is_placeholder;
}

static bool is_in_product(Corpus *corpus, FileIndex file) {
    return !(traits_of_file(corpus, file) & (TRAIT_TEST | TRAIT_EXAMPLE | TRAIT_TOOLING));
}

static const TopLevel *top_level_of(Binder *binder, const Language *language, Step step) {
    Str name = step.name;
    Arena *arena = binder->corpus->arena;
    bool is_new;
    TopLevel *top = binder_memo(binder, MEMO_TOP_LEVEL, hash64_seeded(name, (uintptr_t)language + step.is_scope),
                                sizeof *top, &is_new);
    if (!is_new) return top;
    top->nodes = definitions_named(binder, S(""), name);
    bool is_shared_type = false;
    for (size_t i = 0; i < top->nodes.count && language->header_extensions; i++) {
        Node node = top->nodes.items[i];
        is_shared_type |= is_top_level(node, language) && node_symbol(node)->kind == SYMBOL_CLASS && is_in_header(node);
    }
    for (size_t i = 0; i < top->nodes.count; i++) {
        Node node = top->nodes.items[i];
        if (!is_top_level(node, language) || definition_is_hidden(node)) continue;
        if (value_is_no_scope(value_of_node(VALUE_SYMBOL, node), step)) continue;
        /* A class in a source file is seen elsewhere only as the body of one that a header leaves open. */
        if (is_shared_type && node_symbol(node)->kind == SYMBOL_CLASS && !is_in_header(node)) continue;
        bool is_placeholder = symbol_is_placeholder(node_symbol(node));
        Module holder = {MODULE_DIRECTORY, NO_FILE, path_parent(node_path(node))};
        if (language->modules == MODULES_PACKAGE)
            holder =
                (Module){MODULE_PACKAGE, NO_FILE, module_path(arena, node_outline(node)->symbols.items[0].value, '.')};
        groups_add(arena, &top->groups, group_key(&holder, is_placeholder), i);
        groups_add(arena, &top->groups, group_key(NULL, is_placeholder), i);
        if (language->header_extensions && is_in_product(node.corpus, node.file))
            groups_add(arena, &top->in_product, group_key(NULL, is_placeholder), i);
    }
    return top;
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

static size_t first_in_or_after(const TopLevel *top, Group group, FileIndex file) {
    size_t low = 0;
    for (size_t high = group.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (top->nodes.items[group.items[middle]].file < file) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* NO_NODE when several are equally near. In path order, the nearest lie round the reference's own file. */
static Node nearest_of(const Binder *binder, const TopLevel *top, Group group) {
    const Node *nodes = top->nodes.items;
    size_t at = MIN(first_in_or_after(top, group, binder->from), group.count - 1);
    if (at && nearness(binder, nodes[group.items[at - 1]]) > nearness(binder, nodes[group.items[at]])) at--;
    Node best = nodes[group.items[at]];
    size_t first = at;
    size_t end = at + 1;
    while (first && share_a_stem(nodes[group.items[first - 1]], best)) first--;
    while (end < group.count && share_a_stem(nodes[group.items[end]], best)) end++;
    bool is_tied = (first && nearness(binder, nodes[group.items[first - 1]]) == nearness(binder, best)) ||
                   (end < group.count && nearness(binder, nodes[group.items[end]]) == nearness(binder, best));
    return is_tied ? NO_NODE : nodes[group.items[first]];
}

/* Tests and tools often have stand-ins for the product's functions. A stand-in's prototype must not pass for the one
 * that all the definitions share. */
static const Groups *choices_for(const Binder *binder, const TopLevel *top, const Module *module) {
    bool has_prototype = groups_get(&top->groups, group_key(module, true)).count > 0;
    bool product_has_body = groups_get(&top->in_product, group_key(module, false)).count > 0;
    if (!has_prototype || !product_has_body || binder->from == NO_FILE) return &top->groups;
    return is_in_product(binder->corpus, binder->from) ? &top->in_product : &top->groups;
}

Value definition_at_top(Binder *binder, const Language *language, const Module *module, Step step) {
    const TopLevel *top = top_level_of(binder, language, step);
    const Groups *choices = choices_for(binder, top, module);
    Group bodies = groups_get(choices, group_key(module, false));
    Group placeholders = groups_get(choices, group_key(module, true));
    Node placeholder = placeholders.count ? top->nodes.items[*vec_last(&placeholders)] : NO_NODE;
    if (!bodies.count) return value_of_node(VALUE_SYMBOL, placeholder);
    Node nearest = nearest_of(binder, top, bodies);
    if (node_exists(nearest)) return value_of_node(VALUE_SYMBOL, nearest);
    /* Without overloads, the definitions for each platform are all the one function that a header declares. */
    if (node_exists(placeholder) && !language->overloads) return value_of_node(VALUE_SYMBOL, placeholder);
    return value_plain(VALUE_UNKNOWN_DEFINITION);
}
