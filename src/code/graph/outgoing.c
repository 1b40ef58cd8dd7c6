/* The edges out of a node: what each reference in it is bound to, or may mean. */
#include "code/graph/binding/value.h"
#include "code/graph/components.h"
#include "code/graph/edges.h"
#include "code/graph/overrides.h"
#include "code/graph/sites.h"
#include "code/web/edges.h"

/* A call that could be any of more definitions than this says nothing about each. */
enum { GUESSES_MAX = 3 };

static Nodes namesakes_of(Binder *binder, FileIndex file, Str name) {
    Corpus *corpus = binder->corpus;
    Nodes components = corpus_language(corpus, file)->file_is_component ? components_named(corpus, name) : (Nodes){0};
    if (components.count || corpus_count_files(corpus, clue_definition(name)) > (size_t)2 * GUESSES_MAX)
        return components;
    return definitions_named(binder, S(""), name);
}

/* None when there are too many. */
static Nodes guesses_for(Binder *binder, const NameSite *site) {
    Nodes guesses = {0};
    if (site->binding.kind == BOUND_OUTSIDE) return guesses;
    const Language *language = corpus_language(binder->corpus, site->file);
    Nodes namesakes =
        namesakes_of(binder, site->file, outline_target_name(corpus_outline(binder->corpus, site->file), site->ref));
    for (size_t i = 0; i < namesakes.count; i++) {
        Node guess = namesakes.items[i];
        bool is_prototype = node_symbol(guess)->flags & SYMBOL_DECLARATION && language->reach == NAMES_FROM_ANYWHERE;
        if (is_prototype || !languages_are_kin(node_language(guess), language)) continue;
        if (site_may_mean(site, guess) && site_fits(site, guess)) vec_push(binder->corpus->arena, &guesses, guess);
        if (guesses.count > GUESSES_MAX) return (Nodes){0};
    }
    return guesses;
}

/* A property is a variable with references of its own. */
static bool can_be_run(Binder *binder, Node node) {
    const Symbol *symbol = node_symbol(node);
    if (symbol->kind != SYMBOL_VARIABLE) return symbol_is_callable(symbol->kind) || node_is_component(node);
    return node_owner_name(node).len && symbol->end_line > symbol->name_line &&
           facts_references_from(binder, node).count;
}

static void add_reference(Binder *binder, Node node, size_t position, Edges *edges) {
    Arena *arena = binder->corpus->arena;
    const Ref *ref = outline_reference(node_outline(node), position);
    NameSite site = {node.file, ref, .binding = bind_ref(binder, node.file, ref)};
    Binding binding = site.binding;
    if (binding.kind == BOUND && (ref->kind != REF_USE || can_be_run(binder, binding.target))) {
        Edge edge = edge_of_ref(binding.ambiguous ? EDGE_NAME_ONLY : EDGE_CERTAIN, binding.target, binding.target,
                                node.file, ref);
        edge.is_dispatched = binding.dispatched && !binding.ambiguous;
        edge.receiver = binding.receiver;
        vec_push(arena, &edges->list, edge);
    }
    if (binding.kind == BOUND || ref->kind == REF_USE) return;
    Nodes guesses = guesses_for(binder, &site);
    for (size_t i = 0; i < guesses.count; i++)
        vec_push(arena, &edges->list, edge_of_ref(EDGE_NAME_ONLY, guesses.items[i], guesses.items[i], node.file, ref));
    Node stub = node_for_ref(node.corpus, node.file, position);
    if (!guesses.count) vec_push(arena, &edges->list, edge_of_ref(EDGE_OUTSIDE, stub, stub, node.file, ref));
}

static void add_imports(Binder *binder, FileIndex file, Edges *edges) {
    const Outline *outline = corpus_outline(binder->corpus, file);
    for (size_t i = 0; i < outline->imports.count; i++) {
        const Import *import = &outline->imports.items[i];
        if (str_equal(import->module, THIS_MODULE)) continue;
        Binding binding = bind_import(binder, file, import);
        Edge edge = edge_of_import(EDGE_CERTAIN, binding.target, file, import);
        if (binding.kind != BOUND)
            edge = edge_of_import(EDGE_OUTSIDE, node_for_import(binder->corpus, file, i), file, import);
        vec_push(binder->corpus->arena, &edges->list, edge);
    }
}

Edges edges_outgoing(Binder *binder, Node node) {
    Edges edges = {0};
    Group references = facts_references_from(binder, node);
    for (size_t i = 0; i < references.count; i++) add_reference(binder, node, references.items[i], &edges);
    if (!node.index) add_imports(binder, node.file, &edges);
    if (node.index) overrides_add_bases(binder, node, &edges);
    Group children = facts_children(binder, node);
    for (size_t i = 0; i < children.count; i++) {
        Node child = {node.corpus, node.file, children.items[i]};
        vec_push(binder->corpus->arena, &edges.list, edge_of_child(child, child));
    }
    web_edges_outgoing(binder, node, &edges);
    edges_settle(binder->corpus->arena, &edges);
    return edges;
}
