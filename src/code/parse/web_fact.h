/* What one file says about URLs, apart from where it lies and from what other files say. code/web/ reads these from the
 * syntax, and joins them into whole routes when a query asks.
 *
 * A router is whatever routes are added to. It is named by an expression (steps.h); an empty one means the function, or
 * else the file, that the fact is written in. A path is as the framework spells it, with the prefixes that the same
 * scope gives it. A constant that could not be read from this file stands in it as "{=expression}". */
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

typedef enum {
    WEB_HANDLED_BY_PARENT = 1,  /* a route that is an annotation on its handler */
    WEB_HANDLED_IN_PLACE = 2,   /* a route that holds its handler */
    WEB_HANDLED_BY_ACTION = 4,  /* `target` is "controller#action" */
    WEB_PATH_FROM_FILE = 8,     /* a route whose path is where its file lies */
    WEB_TARGET_IS_MODULE = 16,  /* a mount's `target` is a module or a file, as the language writes it */
    WEB_REPLACES_PREFIX = 32,   /* a mount's path stands in place of its target's own prefix */
    WEB_WHOLE_APPLICATION = 64, /* a prefix of all annotated routes of the project, and such a route */
    WEB_RPC = 128,              /* a route of a protobuf service */
    WEB_ONLY_IF_DEFINED = 256,  /* a route that a convention implies: without a handler it is none */
} WebFlag;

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
