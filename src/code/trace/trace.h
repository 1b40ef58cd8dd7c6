/* The calls that lead from one node to others, or down to where they leave the repository: a tree of hops. */
#ifndef CODE_TRACE_H
#define CODE_TRACE_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

enum { TRACE_HOPS_MAX = 20000, TRACE_TREE_HOPS_MAX = 1000, TRACE_OUTSIDE_MAX = 50 };

typedef struct {
    Edge edge;     /* from its parent; its node is the one reached */
    size_t parent; /* an earlier hop; the first is its own parent */
    size_t depth;
    size_t guesses; /* on the way to it, with its own edge */
    bool is_goal;
    bool goes_on;      /* it calls something in the repository, perhaps listed under another hop */
    StrList outside;   /* what it calls that is a library's, or could not be bound */
    uint32_t sql_line; /* of the statement that it holds, or 0: see sql.h */
} Hop;

typedef struct {
    VEC(Hop) hops; /* each node once, by the way with the fewest guesses and then the fewest hops */
    size_t goals;  /* how many hops are one */
    bool is_cut;   /* it stopped at the most hops */
} Trace;

/* With no `goals`, all that `from` reaches. A goal that is a type or a file is reached at any of its members, and a
 * table at a statement that names it. Tests are entered only from a test. */
Trace trace_down(Binder *binder, Node from, const Nodes *goals);

#endif
