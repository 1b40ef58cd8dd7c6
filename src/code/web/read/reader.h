/* What the rules of every framework work with: the names and blocks that the walk has met, and the steps that add
 * facts. All results live in the extractor's arena. */
#ifndef CODE_WEB_READER_H
#define CODE_WEB_READER_H

#include "base/hash/int_map.h"
#include "base/hash/map.h"
#include "code/parse/extractor.h"

/* A place to add routes: a router as web_fact.h names it, and a path under it. */
typedef struct {
    Str name;
    Str prefix;
    bool is_known;    /* it was seen to be made, so it is no client and no map */
    bool is_one_path; /* it takes handlers without a path, as `route("/x")` does */
} Router;

typedef enum { HOLDS_OTHER, HOLDS_TEXT, HOLDS_ROUTER, HOLDS_CLIENT } Holding;

/* A variable that matters to URLs. */
typedef struct {
    Holding holds;
    Str text; /* a path; or a client's base URL */
    Router router;
    uint32_t end_byte;
    size_t shadowed; /* the position of the earlier one of its name, plus one */
} WebName;

/* A block whose routes share something. */
typedef struct {
    uint32_t end_byte;
    uint32_t symbol; /* that it is written in */
    Router router;
    Str controller;
    Str folder;      /* of controllers */
    Str collection;  /* directly inside a resource: its own path, */
    Str member;      /* and that of one of its items */
    bool is_routing; /* all calls in it declare routes */
} Group;

typedef struct WebReader {
    Map positions; /* of each name's latest entry, plus one */
    VEC(WebName) names;
    VEC(Group) groups;
    IntMap link_numbers;
    VEC(Router) links;     /* what the calls of chains return */
    NodeList decorators;   /* that wait for the definition after them */
    uint32_t client_class; /* one whose annotations describe requests; or 0 */
    bool has_routers;
    Router shared;          /* the latest that was made with a prefix and became a symbol */
    Router latest_router;   /* that was given a name */
    bool has_handler_first; /* a route's middleware follows its handler */
} WebReader;

WebReader *web_reader(Extractor *extractor);

/* Names last until `end_byte`, or with 0 until the innermost block of code ends. */
void web_name_add(Extractor *extractor, Str name, WebName entry);
/* NULL when there is none at `at`. */
const WebName *web_name_find(const Extractor *extractor, Str name, TSNode at);

/* The innermost group around `at`; zeroed outside all. */
Group web_group(Extractor *extractor, TSNode at);
void web_group_enter(Extractor *extractor, Group group, TSNode node);

/* The verbs that some code names, as `["GET", "POST"]`, `RequestMethod.PUT` or `http.MethodGet` do; else only ANY. */
StrList web_verbs_in(Extractor *extractor, Str code);

typedef struct {
    Router router;
    Str verb;
    Str path;
    TSNode node;    /* the route's lines */
    TSNode handler; /* a name, a function or a call; null when `flags` say where the handler is */
    unsigned flags;
    Str target;
} RouteSite;

/* Defines a route. The walk stays inside it only if it holds its handler's code. */
void web_add_route(Extractor *extractor, RouteSite site);
/* One route for each verb. */
void web_add_routes(Extractor *extractor, RouteSite site, StrList verbs);
/* Fills in the symbol and the line. */
void web_add_fact(Extractor *extractor, WebFact fact, TSNode node);
void web_add_mount(Extractor *extractor, Router parent, Str path, Str target, unsigned flags, TSNode node);

bool web_is_function(TSNode node);
/* The expression of a name, or of the function that a call runs; "" for anything else. */
Str web_expression(Extractor *extractor, TSNode node);

#endif
