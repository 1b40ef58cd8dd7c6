/* What the server serves: the page's files, and a table of routes, most of which run one operation (see route_run.h).
 */
#ifndef FRONT_ROUTES_H
#define FRONT_ROUTES_H

#include "front/http/route.h"

/* HttpHandlers. `context` is a Site. */
void routes_handle(const void *context, Exchange *exchange);
void routes_observe(const void *context, Exchange *exchange);

#endif
