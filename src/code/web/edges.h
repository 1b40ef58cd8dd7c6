/* The edges that references do not give: from a route to a handler that it names in some other way, and from client
 * code to the route that it requests. Both functions add to `edges`, and leave the sorting to their caller. */
#ifndef CODE_WEB_EDGES_H
#define CODE_WEB_EDGES_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

/* Reads at most `file_limit` files of client code. */
void web_edges_incoming(Binder *binder, Node node, size_t file_limit, Edges *edges);
void web_edges_outgoing(Binder *binder, Node node, Edges *edges);

#endif
