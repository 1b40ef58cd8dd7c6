/* Ties a protobuf RPC to the code that people wrote for it, past the stubs that a compiler made, which may be missing.
 */
#ifndef CODE_WEB_RPCS_H
#define CODE_WEB_RPCS_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

/* The methods that serve the RPC of `fact`, whose symbol is `route`. */
Nodes rpcs_servers(Node route, const WebFact *fact, Certainty *certainty);

/* Adds the calls of its client stubs, from at most `file_limit` files. */
void rpcs_add_callers(Binder *binder, const WebFact *fact, size_t file_limit, Edges *edges);
/* Adds the RPC that a reference of `file` calls through a stub, if it does. */
void rpcs_add_called(Binder *binder, FileIndex file, const Ref *ref, Edges *edges);

#endif
