/* The few neighbours of a hit that are worth a line in a pack. */
#ifndef CODE_LINKS_H
#define CODE_LINKS_H

#include "code/graph/edges.h"

typedef struct {
    Edge edge;
    bool incoming;
    size_t rank; /* among all the links of a pack: those below its `link_count` are shown */
} Link;

typedef struct {
    VEC(Link) list;       /* the incoming ones first, each side best first */
    size_t certain_users; /* how many symbols call or extend it, listed or not */
    size_t name_only_users;
    bool partial; /* there may be more than those */
} Links;

/* At most `limit` on each side, one for each neighbour: code before tests, certain before name-only. */
Links links_gather(Binder *binder, Node node, bool with_incoming, size_t limit);

#endif
