/* What the server serves: the page's files, and a table of routes, each of which runs one operation.
 *
 * A GET gives the operation its query, and a POST its JSON body. A local parameter comes only from the server's own
 * command line. A client that accepts application/x-ndjson gets a line for each update, then the reply; hanging up
 * then cancels the work. */
#ifndef FRONT_ROUTES_H
#define FRONT_ROUTES_H

#include "front/http.h"

/* An HttpHandler. `settings` is the Request that started the server. */
void routes_handle(const void *settings, Exchange *exchange);

#endif
