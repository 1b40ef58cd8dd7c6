#include "code/web/edges.h"

#include "code/web/file_routes.h"
#include "code/web/handlers.h"
#include "code/web/keys.h"
#include "code/web/routes.h"
#include "code/web/rpcs.h"

/* A request that could be of more routes than this says nothing about each. */
enum { GUESSES_MAX = 6 };

static void add_if_handler(Binder *binder, Node node, FileIndex file, const WebFact *fact, Edges *edges) {
    Handlers handlers = handlers_of(binder, file, fact);
    for (size_t i = 0; i < handlers.nodes.count; i++) {
        if (!node_equal(handlers.nodes.items[i], node)) continue;
        Edge edge = {EDGE_HANDLES, handlers.certainty, {node.corpus, file, fact->symbol},
                     file,         fact->line,         .detail = node_symbol(node)->name};
        vec_push(node.corpus->arena, &edges->list, edge);
    }
}

static void add_routes_of_handler(Binder *binder, Node node, Edges *edges) {
    Corpus *corpus = node.corpus;
    const Outline *own = node_outline(node);
    /* A method's annotations are the symbols right after it. */
    for (Node route = node; ++route.index < own->symbols.count;) {
        const Symbol *symbol = node_symbol(route);
        if (symbol->kind != SYMBOL_ROUTE || symbol->parent != node.index ||
            symbol->end_line > node_symbol(node)->body_line)
            break;
        Routes routes = routes_of_node(binder, route);
        if (routes.count && routes.items->fact->flags & WEB_HANDLED_BY_PARENT)
            add_if_handler(binder, node, node.file, routes.items->fact, edges);
    }

    Str key = web_key_of_handler(corpus->arena, node_symbol(node)->name);
    FileIndexes files = corpus_files_with(corpus, clue_reference(key));
    for (size_t i = 0; i < files.count; i++) {
        const Outline *outline = corpus_outline(corpus, files.items[i]);
        for (size_t j = 0; j < outline->web.count; j++) {
            const WebFact *fact = &outline->web.items[j];
            StrList keys =
                fact->flags & WEB_HANDLED_WITHOUT_REFERENCE ? web_keys_of(corpus->arena, fact) : (StrList){0};
            if (str_list_has(&keys, key)) add_if_handler(binder, node, files.items[i], fact, edges);
        }
    }
}

static bool is_own_host(Str host) {
    return !host.len || str_starts(host, S("localhost")) || str_starts(host, S("127.")) ||
           str_starts(host, S("test")) || str_find_char(host, '{') != STR_NONE;
}

typedef struct {
    RouteMatch match;
    Certainty certainty;
} Requested;

/* Only a whole path that one route answers is certain. A named host may be another service's. */
static Requested routes_requested(Binder *binder, FileIndex file, const WebFact *request, const Url *url) {
    RouteMatch match = routes_match(binder, request->verb, url, WITHOUT_PAGES, file);
    bool is_own = is_own_host(url->host);
    bool is_whole = match.kind == URL_FITS_WHOLE;
    if (match.kind == URL_FITS_ANYTHING || match.routes.count > GUESSES_MAX || !(is_own || is_whole))
        return (Requested){0};
    return (Requested){match, is_whole && is_own && match.routes.count == 1 ? EDGE_CERTAIN : EDGE_NAME_ONLY};
}

static bool may_request(Routes routes, const WebFact *request, const Url *url) {
    for (size_t i = 0; i < routes.count; i++) {
        const Route *route = &routes.items[i];
        bool has_verb =
            !request->verb.len || str_equal(route->verb, WEB_ANY_VERB) || str_equal(route->verb, request->verb);
        if (has_verb && url_fit(&route->url, url).kind > URL_FITS_ANYTHING) return true;
    }
    return false;
}

/* Quicker than reading the path, and it rules out nearly all. */
static bool has_last_literal(Routes routes, Str path) {
    for (size_t i = 0; i < routes.count; i++) {
        Str segment = url_last_literal(&routes.items[i].url);
        for (size_t at = 0; at + segment.len <= path.len; at++) {
            if (str_equal_caseless(str_slice(path, at, at + segment.len), segment)) return true;
        }
    }
    return false;
}

/* All of `routes` have one node. */
static void add_requests_in(Binder *binder, FileIndex file, Routes routes, Edges *edges) {
    Corpus *corpus = binder->corpus;
    const Outline *outline = corpus_outline(corpus, file);
    for (size_t i = 0; i < outline->web.count; i++) {
        const WebFact *request = &outline->web.items[i];
        if (request->kind != WEB_REQUEST || !has_last_literal(routes, request->path)) continue;
        Url url = url_of_request(corpus->arena, request->path);
        if (!may_request(routes, request, &url)) continue;
        Requested requested = routes_requested(binder, file, request, &url);
        for (size_t j = 0; j < requested.match.routes.count; j++) {
            if (!node_equal(requested.match.routes.items[j]->node, routes.items->node)) continue;
            Edge edge = {EDGE_REQUESTS, requested.certainty, {corpus, file, request->symbol},
                         file,          request->line,       .detail = routes.items->path};
            vec_push(corpus->arena, &edges->list, edge);
        }
    }
}

static void add_requests_of_route(Binder *binder, Node node, size_t file_limit, Edges *edges) {
    Corpus *corpus = node.corpus;
    Routes routes = routes_of_node(binder, node);
    IntMap seen = {0};
    for (size_t i = 0; i < routes.count; i++) {
        const Route *route = &routes.items[i];
        if (route->fact && route->fact->flags & WEB_HANDLED_AS_RPC)
            rpcs_add_callers(binder, route->fact, file_limit, edges);
        Str segment = url_last_literal(&route->url);
        Str key = segment.len ? web_key_of_request(corpus->arena, segment) : WEB_KEY_REQUESTS;
        FileIndexes files = corpus_files_with(corpus, clue_reference(key));
        edges->partial |= files.count > file_limit;
        for (size_t j = 0; j < MIN(files.count, file_limit); j++) {
            if (int_map_add(corpus->arena, &seen, files.items[j]))
                add_requests_in(binder, files.items[j], routes, edges);
        }
    }
}

static bool may_be_route(Node node) {
    const Symbol *symbol = node_symbol(node);
    if (symbol->kind == SYMBOL_ROUTE) return true;
    return symbol->kind == SYMBOL_SCHEMA && symbol->parent && node_outline(node)->web.count;
}

void web_edges_incoming(Binder *binder, Node node, size_t file_limit, Edges *edges) {
    if (node_is_external(node)) return;
    const Symbol *symbol = node_symbol(node);
    if (symbol_is_callable(symbol->kind)) add_routes_of_handler(binder, node, edges);
    if (binder->skips_requests) return;
    bool is_file_handler = !symbol->parent && file_route_of(node.corpus, node.file).kind == FILE_ROUTE_HANDLER;
    if (may_be_route(node) || is_file_handler) add_requests_of_route(binder, node, file_limit, edges);
}

static void add_handlers(Binder *binder, Node route, const WebFact *fact, Edges *edges) {
    Handlers handlers = handlers_of(binder, route.file, fact);
    for (size_t i = 0; i < handlers.nodes.count; i++) {
        Node handler = handlers.nodes.items[i];
        Edge edge = {EDGE_HANDLES, handlers.certainty, handler,
                     route.file,   fact->line,         .detail = node_symbol(handler)->name};
        vec_push(route.corpus->arena, &edges->list, edge);
    }
}

static void add_requested(Binder *binder, Node node, const WebFact *request, Edges *edges) {
    Url url = url_of_request(node.corpus->arena, request->path);
    Requested requested = routes_requested(binder, node.file, request, &url);
    for (size_t i = 0; i < requested.match.routes.count; i++) {
        const Route *route = requested.match.routes.items[i];
        Edge edge = {EDGE_REQUESTS, requested.certainty, route->node, node.file, request->line, .detail = route->path};
        vec_push(node.corpus->arena, &edges->list, edge);
    }
}

void web_edges_outgoing(Binder *binder, Node node, Edges *edges) {
    const Outline *outline = node_outline(node);
    for (size_t i = 0; i < outline->web.count; i++) {
        const WebFact *fact = &outline->web.items[i];
        if (fact->symbol != node.index) continue;
        if (fact->kind == WEB_ROUTE) add_handlers(binder, node, fact, edges);
        if (fact->kind == WEB_REQUEST && !binder->skips_requests) add_requested(binder, node, fact, edges);
    }
    for (size_t i = 0; i < outline->refs.count && !binder->skips_requests; i++) {
        if (outline->refs.items[i].from == node.index)
            rpcs_add_called(binder, node.file, &outline->refs.items[i], edges);
    }
}
