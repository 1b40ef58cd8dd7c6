/* What one file says about URLs, apart from where it lies and from what other files say. code/web/ reads these from the
 * syntax, and joins them into whole routes when a query asks.
 *
 * A router is whatever routes are added to. It is named by an expression (steps.h); an empty one means the function, or
 * else the file, that the fact is written in, and "%12" is a local one that was made at that byte. A path is as the
 * framework spells it, with the prefixes that the same scope gives it. A constant that could not be read from this file
 * stands in it as "{=expression}". */
#ifndef CODE_WEB_FACT_H
#define CODE_WEB_FACT_H

#include "base/str.h"

typedef enum {
    WEB_ROUTE,   /* `symbol` answers `verb` at `path` of `router`. `target` is its handler: see the flags */
    WEB_MOUNT,   /* the router `target` is at `path` of `router` */
    WEB_PREFIX,  /* all that `router` has is under `path` */
    WEB_REQUEST, /* code in `symbol` sends `verb`, if that is known, to `path`, in which "{}" is a computed part */
    WEB_KINDS
} WebKind;

/* A route with none of the first five has a REF_HANDLER, or no handler that can be named. */
typedef enum {
    WEB_HANDLED_BY_PARENT = 1,   /* the route is an annotation on its handler */
    WEB_HANDLED_IN_PLACE = 2,    /* the route holds its handler */
    WEB_HANDLED_BY_ACTION = 4,   /* `target` is "folder/Controller#action" */
    WEB_HANDLED_BY_ONE_OF = 8,   /* `target` has the names in `wrap(make(x))`, with spaces, the innermost first */
    WEB_HANDLED_AS_RPC = 16,     /* `target` is "Service#Method", and `router` the type of its request */
    WEB_PATH_FROM_FILE = 32,     /* the route's path is where its file lies */
    WEB_PATH_IS_WHOLE = 64,      /* no prefix applies to the route */
    WEB_TARGET_IS_MODULE = 128,  /* a mount's `target` is a module or a file, as the language writes it */
    WEB_REPLACES_PREFIX = 256,   /* a mount's path stands in place of its target's own prefix */
    WEB_WHOLE_APPLICATION = 512, /* a prefix of all annotated routes of its project */
} WebFlag;

enum {
    WEB_HANDLED_WITHOUT_REFERENCE = WEB_HANDLED_BY_ACTION | WEB_HANDLED_BY_ONE_OF | WEB_HANDLED_AS_RPC,
    WEB_PATH_BYTES_MAX = 400,
};

#define WEB_ANY_VERB S("ANY")

static inline bool web_router_is_local(Str router) { return str_starts(router, S("%")); }

typedef struct {
    WebKind kind;
    unsigned flags;
    Str verb; /* in capitals; "ANY" for all */
    Str path;
    Str router;
    Str target;
    uint32_t symbol;
    uint32_t line;
} WebFact;

#endif
