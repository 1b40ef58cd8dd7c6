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
 * nowhere, so that one guess cannot pull in a whole program. A type or file stands for the members in its file too. */
Radius impact_radius(Binder *binder, Node node, Direction direction, size_t depth, size_t node_limit);

typedef struct {
    Node in;
    uint32_t line;
} Mention;

typedef VEC(Mention) Mentions;

/* The lines of code, other than its definitions and `incoming`, that hold the node's name: a callback, a type, a
 * macro's body. Empty when other things share the name, since those lines could then be about any of them. */
Mentions impact_mentions(Node node, const Edges *incoming);

#endif
