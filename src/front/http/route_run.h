/* Runs a route's operation for a client.
 *
 * A GET gives the operation its query, and a POST its JSON body. A local parameter comes only from the server's own
 * command line, and any other path must lie under its roots. A client that accepts application/x-ndjson gets a line for
 * each update, then the reply; hanging up then cancels the work. */
#ifndef FRONT_ROUTE_RUN_H
#define FRONT_ROUTE_RUN_H

#include "front/http/route.h"

void route_run(const Route *route, const Site *site, Exchange *exchange);

#endif
