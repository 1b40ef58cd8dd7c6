/* A corpus's routes under their full paths. They are worked out when a query asks, a file at a time, and kept until any
 * file changes. */
#ifndef CODE_WEB_ROUTES_H
#define CODE_WEB_ROUTES_H

#include "code/graph/bind.h"
#include "code/web/url.h"

/* One that is mounted in several places is several of these. */
typedef struct {
    Node node;           /* a route symbol or an RPC; where a file is the route, its default export or else the file */
    const WebFact *fact; /* NULL where a file is the route */
    Str verb;
    Str path;
    Url url;
    Str trouble; /* a sentence about what could not be followed in its path, or "" */
    bool is_page;
} Route;

/* A run of them, which the caller must not change. */
typedef struct {
    const Route *items;
    size_t count;
} Routes;

Routes routes_in_file(Binder *binder, FileIndex file);
/* None for a node that is no route. */
Routes routes_of_node(Binder *binder, Node node);

/* "GET /api/users/:id" for a route symbol: see Corpus.name_route. */
Str routes_name(Corpus *corpus, FileIndex file, uint32_t symbol);

typedef struct {
    VEC(const Route *) routes;
    FitKind kind;
} RouteMatch;

typedef enum { WITHOUT_PAGES, WITH_PAGES } Pages;

/* The routes that fit best. `verb` may be "". Those in tests count only if `from` is their file, or if no other fits.
 */
RouteMatch routes_match(Binder *binder, Str verb, const Url *url, Pages pages, FileIndex from);

#endif
