/* Routers that are values: made by a call, narrowed by a chain of calls, kept in variables and handed to functions. */
#ifndef CODE_WEB_ROUTERS_H
#define CODE_WEB_ROUTERS_H

#include "code/web/read/calls.h"
#include "code/web/read/reader.h"

/* What an expression such as `app.Group("/v1").Use(log)` adds routes to. */
Router web_router(Extractor *extractor, TSNode node);
/* `router` with `path` after its prefix. */
Router web_router_under(Extractor *extractor, Router router, Str path);
/* What a mount names as its target; "" when the node can be no router. */
Str web_mount_target(Extractor *extractor, TSNode node);

/* `name` is given `value`, which may be a router, a client or a path. */
Action act_web_variable;
/* The first parameter of a function that is written in place is this router. */
void web_name_parameter(Extractor *extractor, TSNode function, Router router);
/* A call that is handed a router mounts its callee there. */
void web_read_handover(Extractor *extractor, TSNode arguments);

#endif
