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
    /* Likewise. Any bad input is a 400, and `as_text` gets the command's text. */
    ROUTE_COMMAND,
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

static inline bool route_is_in_project(const Route *route) {
    bool has_repo = operation_param(route->operation, S("repo")) != NULL;
    return has_repo && (route->kind == ROUTE_IN_PROJECT || route->kind == ROUTE_COMMAND);
}

#endif
