/* What a route is, and the server that it belongs to. routes.c has the table of them. */
#ifndef FRONT_ROUTE_H
#define FRONT_ROUTE_H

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

#endif
