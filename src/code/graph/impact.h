/* What a change to one node can reach. */
#ifndef CODE_IMPACT_H
#define CODE_IMPACT_H

#include "code/graph/edges.h"

typedef enum { UPSTREAM, DOWNSTREAM } Direction;

typedef struct {
    Edge edge; /* its node is the one reached */
    Node via;
    size_t distance;
    const char *confidence; /* the weakest on the way */
} Reached;

typedef struct {
    VEC(Reached) list; /* nearest first */
    bool truncated;
} Radius;

/* Follows certain edges up to `depth` (0 for no limit). A name-only edge of the node itself is listed but leads
 * nowhere, so that one guess cannot pull in a whole program. A type or file stands for its members too. Either way it
 * passes from a call of a method to that method's implementations, or back, at no distance. */
Radius impact_radius(Binder *binder, Node node, Direction direction, size_t depth, size_t node_limit);

#endif
