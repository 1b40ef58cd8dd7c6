#include "code/search/urls.h"

#include "base/text/path.h"
#include "code/graph/edges.h"
#include "code/web/mounts.h"
#include "code/web/routes.h"

enum { ADDRESS_BYTES_MAX = 2000, LEADING_HITS_MAX = 6 };

typedef struct {
    Str verb;    /* or "" */
    Str address; /* "" when there is none */
} Asked;

static bool is_address(const Corpora *corpora, Str word) {
    if (word.len > ADDRESS_BYTES_MAX) return false;
    if (str_starts(word, S("http://")) || str_starts(word, S("https://")) || str_starts(word, S("localhost:")))
        return true;
    if (!str_starts(word, S("/")) || str_starts(word, S("//")) || str_starts(word, S("/*"))) return false;
    Str file = str_slice(word, 0, str_find_char(word, ':'));
    for (size_t i = 0; i < corpora->count; i++) {
        if (path_is_within(file, corpora->items[i]->root)) return false;
    }
    return !language_may_parse(file) || str_is(path_extension(file), "js");
}

static Str verb_of(Str word) { return str_equal(word, WEB_ANY_VERB) ? word : url_verb(word); }

static Asked read_whole(const Corpora *corpora, Str text) {
    text = str_trim(text);
    if (str_starts(text, S("route:"))) text = str_skip(text, strlen("route:"));
    size_t space = str_find_char(text, ' ');
    Asked asked = {space == STR_NONE ? S("") : verb_of(str_slice(text, 0, space)), text};
    if (asked.verb.len) asked.address = str_trim(str_skip(text, space));
    bool is_one_word = str_find_char(asked.address, ' ') == STR_NONE && str_find_char(asked.address, '\n') == STR_NONE;
    return is_one_word && is_address(corpora, asked.address) ? asked : (Asked){0};
}

/* In a sentence, a verb counts only in capitals: "get /users working" has none. */
static Asked read_among_words(const Corpora *corpora, Str text) {
    Str before = S("");
    for (Str word; str_next(&text, ' ', &word); before = word) {
        while (word.len && strchr("\"'`(", word.data[0])) word = str_skip(word, 1);
        while (word.len && strchr("\"'`).,;:?!", word.data[word.len - 1])) word.len--;
        if (word.len > 1 && is_address(corpora, word))
            return (Asked){str_equal(before, url_verb(before)) ? before : S(""), word};
    }
    return (Asked){0};
}

bool urls_is_url(const Corpora *corpora, Str text) { return read_whole(corpora, text).address.len > 0; }

typedef VEC(const Route *) RouteList;

static void add_as_written(Binder *binder, Asked asked, RouteList *found) {
    Corpus *corpus = binder->corpus;
    Str name = str_format(corpus->arena, "%.*s %.*s", STR_ARG(asked.verb), STR_ARG(asked.address));
    Nodes nodes = asked.verb.len ? nodes_named(corpus, S(""), name) : (Nodes){0};
    for (size_t i = 0; i < nodes.count; i++) {
        Routes routes = routes_of_node(binder, nodes.items[i]);
        if (routes.count) vec_push(corpus->arena, found, routes.items);
    }
}

/* A route that takes any path answers only what is plainly a request. */
static FitKind add_routes(Binder *binder, Asked asked, RouteList *found) {
    Url url = url_of_request(binder->corpus->arena, asked.address);
    RouteMatch match = routes_match(binder, asked.verb, &url, WITH_PAGES, NO_FILE);
    if (match.kind != URL_FITS_WHOLE) add_as_written(binder, asked, found);
    if (found->count) return URL_FITS_WITHOUT_PREFIX;
    if (match.kind == URL_FITS_ANYTHING && !asked.verb.len && !url.host.len) return URL_FITS_NOT;
    for (size_t i = 0; i < match.routes.count; i++) vec_push(binder->corpus->arena, found, match.routes.items[i]);
    return match.kind;
}

static RouteList find_routes(const Corpora *corpora, Asked asked) {
    RouteList all = {0};
    FitKind best = URL_FITS_NOT;
    for (size_t i = 0; asked.address.len && i < corpora->count; i++) {
        Binder binder = binder_new(corpora->items[i]);
        RouteList found = {0};
        FitKind kind = add_routes(&binder, asked, &found);
        if (kind < best) continue;
        if (kind > best) all.count = 0;
        best = kind;
        for (size_t j = 0; j < found.count; j++) vec_push(corpora->arena, &all, found.items[j]);
    }
    return all;
}

Nodes urls_routes(const Corpora *corpora, Str text) {
    RouteList routes = find_routes(corpora, read_whole(corpora, text));
    Nodes nodes = {0};
    for (size_t i = 0; i < routes.count; i++) vec_push(corpora->arena, &nodes, routes.items[i]->node);
    return nodes;
}

static Nodes handlers_of_route(Binder *binder, const Route *route) {
    Nodes handlers = {0};
    Edges edges = route->fact ? edges_outgoing(binder_for(binder, route->node), route->node) : (Edges){0};
    for (size_t i = 0; i < edges.list.count; i++) {
        const Edge *edge = &edges.list.items[i];
        if (edge->kind == EDGE_HANDLES && edge->certainty != EDGE_OUTSIDE)
            vec_push(route->node.corpus->arena, &handlers, edge->node);
    }
    return handlers;
}

static Nodes find_handlers(const Corpora *corpora, RouteList routes, bool with_routes) {
    Binder binder = {0};
    Nodes nodes = {0};
    IntMap seen = {0};
    for (size_t i = 0; i < routes.count; i++) {
        Nodes handlers = handlers_of_route(&binder, routes.items[i]);
        if (!handlers.count) vec_push(corpora->arena, &handlers, routes.items[i]->node);
        for (size_t j = 0; j < handlers.count; j++) {
            Node handler = handlers.items[j];
            if (int_map_add(corpora->arena, &seen, node_key(handler))) vec_push(corpora->arena, &nodes, handler);
        }
    }
    for (size_t i = 0; with_routes && i < routes.count; i++) {
        Node route = routes.items[i]->node;
        if (int_map_add(corpora->arena, &seen, node_key(route))) vec_push(corpora->arena, &nodes, route);
    }
    return nodes;
}

Nodes urls_handlers(const Corpora *corpora, Str text) {
    return find_handlers(corpora, find_routes(corpora, read_whole(corpora, text)), false);
}

Nodes urls_handlers_and_routes(const Corpora *corpora, Str text) {
    return find_handlers(corpora, find_routes(corpora, read_whole(corpora, text)), true);
}

static Str explain_route(Binder *binder, const Route *route) {
    const WebFact *fact = route->fact;
    if (!fact || fact->flags & WEB_HANDLED_IN_PLACE || handlers_of_route(binder, route).count) return route->trouble;
    Arena *arena = route->node.corpus->arena;
    Str wanted = fact->target.len ? str_format(arena, " (%.*s)", STR_ARG(fact->target)) : S("");
    return str_trim(str_format(arena, "Could not follow %.*s %.*s at %.*s:%u to a handler%.*s. %.*s",
                               STR_ARG(route->verb), STR_ARG(route->path), STR_ARG(node_path(route->node)), fact->line,
                               STR_ARG(wanted), STR_ARG(route->trouble)));
}

static Str explain_routes(RouteList routes) {
    Binder binder = {0};
    for (size_t i = 0; i < MIN(routes.count, LEADING_HITS_MAX); i++) {
        Str trouble = explain_route(&binder, routes.items[i]);
        if (trouble.len) return trouble;
    }
    return S("");
}

static Str explain_absence(const Corpora *corpora, Asked asked) {
    RouteList others = asked.verb.len ? find_routes(corpora, (Asked){S(""), asked.address}) : (RouteList){0};
    StrList verbs = {0};
    for (size_t i = 0; i < others.count; i++) {
        if (!str_list_has(&verbs, others.items[i]->verb)) vec_push(corpora->arena, &verbs, others.items[i]->verb);
    }
    if (verbs.count)
        return str_format(corpora->arena, "That path has routes only for %s.",
                          str_join(corpora->arena, &verbs, ", ").data);
    for (size_t i = 0; asked.address.len && i < corpora->count; i++) {
        Binder binder = binder_new(corpora->items[i]);
        Str lost = mounts_unfollowed(&binder);
        if (lost.len) return lost;
    }
    return S("");
}

Str urls_explain(const Corpora *corpora, Str text) {
    Asked asked = read_whole(corpora, text);
    RouteList routes = find_routes(corpora, asked);
    return routes.count ? explain_routes(routes) : explain_absence(corpora, asked);
}

Nodes urls_handlers_in_query(const Corpora *corpora, const Query *query) {
    if (!query->is_short || str_find_char(query->text, '/') == STR_NONE) return (Nodes){0};
    Asked asked = read_whole(corpora, query->text);
    if (!asked.address.len) asked = read_among_words(corpora, query->text);
    Nodes handlers = find_handlers(corpora, find_routes(corpora, asked), false);
    handlers.count = MIN(handlers.count, LEADING_HITS_MAX);
    return handlers;
}
