#include "code/web/handlers.h"

#include "base/text/path.h"
#include "code/web/constants.h"
#include "code/web/rpcs.h"

static Handlers just(Node node, Certainty certainty) {
    Handlers handlers = {.certainty = certainty};
    if (node_exists(node)) vec_push(node.corpus->arena, &handlers.nodes, node);
    return handlers;
}

static Str without_underscores(Arena *arena, Str name) {
    Buf out = {0};
    for (Str part; str_next(&name, '_', &part);) buf_add(&out, part);
    return buf_finish(&out, arena);
}

typedef enum { FITS_BY_NAME = 1, FITS_BY_FOLDERS, FITS_UNDER_CONTROLLERS } ControllerFit;

static ControllerFit fit_of(Node type, Str controller) {
    Str stem = path_without_extension(node_path(type));
    if (!path_ends_with(stem, controller)) return FITS_BY_NAME;
    Str above = path_parent(str_slice(stem, 0, stem.len - controller.len + 1));
    return str_equal_caseless(path_name(above), S("controllers")) ? FITS_UNDER_CONTROLLERS : FITS_BY_FOLDERS;
}

/* Rails names a controller by its file, and nothing else will do. PHP names it as a class. */
static Node find_controller(Binder *binder, Node route, Str controller) {
    Corpus *corpus = binder->corpus;
    bool is_by_file = str_ends(controller, S("_controller"));
    Node bound = is_by_file || path_parent(controller).len ? NO_NODE : web_bind(binder, route, controller);
    if (node_exists(bound)) return bound;

    Str name = path_name(controller);
    Nodes types = nodes_named(corpus, S(""), is_by_file ? without_underscores(corpus->arena, name) : name);
    Node best = NO_NODE;
    size_t best_merit = 0;
    for (size_t i = 0; i < types.count; i++) {
        Node type = types.items[i];
        if (node_symbol(type)->kind != SYMBOL_CLASS || !languages_are_kin(node_language(type), node_language(route)))
            continue;
        ControllerFit fit = fit_of(type, controller);
        if (is_by_file && fit != FITS_UNDER_CONTROLLERS) continue;
        size_t merit = (size_t)fit << 16 | str_shared_prefix(node_path(type), node_path(route));
        if (merit <= best_merit) continue;
        best = type;
        best_merit = merit;
    }
    return best;
}

static Node find_action(Binder *binder, Node route, Str target) {
    size_t hash = str_find_last(target, '#');
    Node controller = find_controller(binder, route, str_slice(target, 0, hash));
    if (!node_exists(controller)) return NO_NODE;
    Str action = str_skip(target, hash + 1);
    const Outline *outline = node_outline(controller);
    for (Node member = controller; ++member.index < outline->symbols.count;) {
        const Symbol *symbol = &outline->symbols.items[member.index];
        if (symbol->parent == controller.index && str_equal(symbol->name, action)) return member;
    }
    Str member = str_format(binder->corpus->arena, "%.*s.%.*s", STR_ARG(EXPRESSION_SELF), STR_ARG(action));
    Node inherited = web_bind(binder, controller, member);
    return node_exists(inherited) && symbol_is_callable(node_symbol(inherited)->kind) ? inherited : NO_NODE;
}

/* The innermost name that is a function here; failing that, the one function that has such a member's name. */
static Handlers find_wrapped(Binder *binder, Node route, Str names) {
    Node guess = NO_NODE;
    for (Str name; str_next(&names, ' ', &name);) {
        Binding binding = bind_ref(binder, route.file, &(Ref){name, REF_HANDLER, .from = route.index});
        if (binding.kind == ANY_MEMBER && !node_exists(guess))
            guess = web_only_definition(route, expression_last_name(name));
        if (binding.kind == BOUND && symbol_is_callable(node_symbol(binding.target)->kind) && !node_exists(guess))
            return just(binding.target, EDGE_CERTAIN);
    }
    return just(guess, EDGE_NAME_ONLY);
}

Handlers handlers_of(Binder *binder, FileIndex file, const WebFact *route) {
    Node node = {binder->corpus, file, route->symbol};
    if (route->flags & WEB_HANDLED_BY_PARENT) return just(node_parent(node), EDGE_CERTAIN);
    if (route->flags & WEB_HANDLED_BY_ACTION) return just(find_action(binder, node, route->target), EDGE_CERTAIN);
    if (route->flags & WEB_HANDLED_BY_ONE_OF) return find_wrapped(binder, node, route->target);
    Handlers handlers = {0};
    if (route->flags & WEB_HANDLED_AS_RPC) handlers.nodes = rpcs_servers(node, route, &handlers.certainty);
    return handlers;
}
