/* What the server serves: the page's files, and a table of routes, most of which run one operation (see route_run.h).
 */
#ifndef FRONT_ROUTES_H
#define FRONT_ROUTES_H

#include "front/http/exchange.h"
#include "ops/operation.h"

/* One server's settings. */
typedef struct {
    const Request *settings; /* the request that started it */
    StrList roots;           /* the first is its project */
    bool is_daemon;          /* it is loded: POST /index adds a root, and requests are logged */
    bool needs_token;
} Site;

typedef enum {
    ROUTE_PLAIN,
    ROUTE_LODE,       /* with lode's defaults, and its status 400 for any bad input */
    ROUTE_IN_PROJECT, /* its `repo` defaults to the server's project */
} RouteKind;

typedef struct {
    const char *path;
    const char *methods; /* GET implies HEAD */
    const Operation *operation;
    RouteKind kind;
    /* In place of an operation. */
    void (*respond)(const Site *site, Exchange *exchange);
    const char *summary;
} Route;

/* Ends with a zeroed entry. */
extern const Route ROUTES[];

/* HttpHandlers. `context` is a Site. */
void routes_handle(const void *context, Exchange *exchange);
void routes_observe(const void *context, Exchange *exchange);

#endif
