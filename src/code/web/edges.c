#include "code/web/edges.h"

#include "base/hash/hash.h"
#include "code/graph/binding/facts.h"
#include "code/web/file_routes.h"
#include "code/web/handlers.h"
#include "code/web/keys.h"
#include "code/web/routes.h"
#include "code/web/rpcs.h"

/* A request that could be of more routes than this says nothing about each. */
enum { GUESSES_MAX = 6 };

/* The edges that start at the facts with one key. Thousands of nodes may share a key, as all of a site's `index`
 * actions do, so its facts are followed once. */
typedef struct {
    VEC(Edge) all;
    Groups by_target;
    bool is_partial;
} Keyed;

typedef void Follow(Binder *binder, FileIndex file, const WebFact *fact, Keyed *keyed);

static void add_keyed(Keyed *keyed, Node target, Edge edge) {
    groups_add(target.corpus->arena, &keyed->by_target, node_key(target), keyed->all.count);
    vec_push(target.corpus->arena, &keyed->all, edge);
}

/* Positions in the outline's `web`. */
static Group facts_with_key(Binder *binder, FileIndex file, Str key) {
    Arena *arena = binder->corpus->arena;
    const Outline *outline = corpus_outline(binder->corpus, file);
    bool is_new;
    Groups *by_key = binder_memo(binder, MEMO_WEB_KEYS, file, sizeof *by_key, &is_new);
    for (size_t i = 0; is_new && i < outline->web.count; i++) {
        StrList keys = web_keys_of(arena, &outline->web.items[i]);
        for (size_t j = 0; j < keys.count; j++) {
            Group facts = groups_get(by_key, hash64(keys.items[j]));
            if (!facts.count || *vec_last(&facts) != i) groups_add(arena, by_key, hash64(keys.items[j]), i);
        }
    }
    return groups_get(by_key, hash64(key));
}

static void add_edges_of_key(Binder *binder, Node target, Str key, Follow *follow, size_t file_limit, Edges *edges) {
    Corpus *corpus = binder->corpus;
    bool is_new;
    Keyed *keyed = binder_memo(binder, MEMO_WEB_EDGES, hash64_seeded(key, file_limit), sizeof *keyed, &is_new);
    FileIndexes files = is_new ? corpus_files_with(corpus, clue_reference(key)) : (FileIndexes){0};
    keyed->is_partial |= files.count > file_limit;
    for (size_t i = 0; i < MIN(files.count, file_limit); i++) {
        const Outline *outline = corpus_outline(corpus, files.items[i]);
        Group facts = facts_with_key(binder, files.items[i], key);
        for (size_t j = 0; j < facts.count && !corpus_should_stop(corpus); j++)
            follow(binder, files.items[i], &outline->web.items[facts.items[j]], keyed);
    }
    edges->partial |= keyed->is_partial;
    Group own = groups_get(&keyed->by_target, node_key(target));
    for (size_t i = 0; i < own.count; i++) vec_push(corpus->arena, &edges->list, keyed->all.items[own.items[i]]);
}

static Edge edge_from_route(Node route, const WebFact *fact, Node handler, Certainty certainty) {
    return (Edge){EDGE_HANDLES, certainty, route, route.file, fact->line, .detail = node_symbol(handler)->name};
}

static void follow_route(Binder *binder, FileIndex file, const WebFact *fact, Keyed *keyed) {
    Node route = {binder->corpus, file, fact->symbol};
    Handlers handlers = handlers_of(binder, file, fact);
    for (size_t i = 0; i < handlers.nodes.count; i++) {
        Node handler = handlers.nodes.items[i];
        add_keyed(keyed, handler, edge_from_route(route, fact, handler, handlers.certainty));
    }
}

static void add_routes_of_handler(Binder *binder, Node node, Edges *edges) {
    Arena *arena = node.corpus->arena;
    const Outline *own = node_outline(node);
    /* A method's annotations are the symbols right after it. */
    for (Node route = node; ++route.index < own->symbols.count;) {
        const Symbol *symbol = node_symbol(route);
        if (symbol->kind != SYMBOL_ROUTE || symbol->parent != node.index ||
            symbol->end_line > node_symbol(node)->body_line)
            break;
        Routes routes = routes_of_node(binder, route);
        if (routes.count && routes.items->fact->flags & WEB_HANDLED_BY_PARENT)
            vec_push(arena, &edges->list, edge_from_route(route, routes.items->fact, node, EDGE_CERTAIN));
    }
    add_edges_of_key(binder, node, web_key_of_handler(arena, node_symbol(node)->name), follow_route, SIZE_MAX, edges);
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
static Requested routes_requested(Binder *binder, FileIndex file, const WebFact *request) {
    Url url = url_of_request(binder->corpus->arena, request->path);
    RouteMatch match = routes_match(binder, request->verb, &url, WITHOUT_PAGES, file);
    bool is_own = is_own_host(url.host);
    bool is_whole = match.kind == URL_FITS_WHOLE;
    if (match.kind == URL_FITS_ANYTHING || match.routes.count > GUESSES_MAX || !(is_own || is_whole))
        return (Requested){0};
    return (Requested){match, is_whole && is_own && match.routes.count == 1 ? EDGE_CERTAIN : EDGE_NAME_ONLY};
}

static void follow_request(Binder *binder, FileIndex file, const WebFact *request, Keyed *keyed) {
    Node from = {binder->corpus, file, request->symbol};
    Requested requested = routes_requested(binder, file, request);
    for (size_t i = 0; i < requested.match.routes.count; i++) {
        const Route *route = requested.match.routes.items[i];
        Edge edge = {EDGE_REQUESTS, requested.certainty, from, file, request->line, .detail = route->path};
        add_keyed(keyed, route->node, edge);
    }
}

static void add_requests_of_route(Binder *binder, Node node, size_t file_limit, Edges *edges) {
    Routes routes = routes_of_node(binder, node);
    IntMap keys = {0};
    for (size_t i = 0; i < routes.count; i++) {
        const Route *route = &routes.items[i];
        if (route->fact && route->fact->flags & WEB_HANDLED_AS_RPC)
            rpcs_add_callers(binder, route->fact, file_limit, edges);
        Str segment = url_last_literal(&route->url);
        Str key = segment.len ? web_key_of_request(node.corpus->arena, segment) : WEB_KEY_REQUESTS;
        if (int_map_add(node.corpus->arena, &keys, hash64(key)))
            add_edges_of_key(binder, node, key, follow_request, file_limit, edges);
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
        Edge edge = edge_from_route(route, fact, handlers.nodes.items[i], handlers.certainty);
        edge.node = handlers.nodes.items[i];
        vec_push(route.corpus->arena, &edges->list, edge);
    }
}

static void add_requested(Binder *binder, Node node, const WebFact *request, Edges *edges) {
    Requested requested = routes_requested(binder, node.file, request);
    for (size_t i = 0; i < requested.match.routes.count; i++) {
        const Route *route = requested.match.routes.items[i];
        Edge edge = {EDGE_REQUESTS, requested.certainty, route->node, node.file, request->line, .detail = route->path};
        vec_push(node.corpus->arena, &edges->list, edge);
    }
}

void web_edges_outgoing(Binder *binder, Node node, Edges *edges) {
    const Outline *outline = node_outline(node);
    Group facts = facts_web(binder, node);
    for (size_t i = 0; i < facts.count; i++) {
        const WebFact *fact = &outline->web.items[facts.items[i]];
        if (fact->kind == WEB_ROUTE) add_handlers(binder, node, fact, edges);
        if (fact->kind == WEB_REQUEST && !binder->skips_requests) add_requested(binder, node, fact, edges);
    }
    if (binder->skips_requests) return;
    Group references = facts_references_from(binder, node);
    for (size_t i = 0; i < references.count; i++) {
        const Ref *ref = outline_reference(outline, references.items[i]);
        if (ref->kind != REF_USE) rpcs_add_called(binder, node.file, ref, edges);
    }
}
