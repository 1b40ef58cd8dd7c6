/* A node's neighbours, one edge for each place in the source. */
#ifndef CODE_EDGES_H
#define CODE_EDGES_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"
#include "code/graph/things.h"

#define EDGES_ALL_FILES SIZE_MAX

/* With a `file_limit` it is quick: it reads only so many of the files that use the node's name, the nearest first, and
 * leaves out the uses of what cannot be called. */
Edges edges_incoming(Binder *binder, Node node, size_t file_limit);

/* For going on from caller to caller: only the certain references, and the calls through the node's bases. `passed`
 * remembers the bases whose calls have all been given, and they are not given again. */
Edges edges_incoming_onward(Binder *binder, Node node, IntMap *passed);

/* Of its uses, only those of something that can be run: a callback, a getter or a component. */
Edges edges_outgoing(Binder *binder, Node node);

#endif
