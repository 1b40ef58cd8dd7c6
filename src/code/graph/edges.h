/* A node's neighbours, one edge for each place in the source. */
#ifndef CODE_EDGES_H
#define CODE_EDGES_H

#include "code/graph/bind.h"
#include "code/graph/edge.h"

#define EDGES_ALL_FILES SIZE_MAX

/* Reads at most `file_limit` of the files that use the node's name, the nearest first. */
Edges edges_incoming(Binder *binder, Node node, size_t file_limit);
Edges edges_outgoing(Binder *binder, Node node);

/* A declaration and its definition are one thing; so are two definitions in one scope, unless they are overloads. */
bool edges_same_thing(Node one, Node other);
/* The first node of each thing, in order. */
Nodes edges_distinct_things(Arena *arena, Nodes nodes);

/* "CALLS" and so on. */
const char *edge_kind_name(EdgeKind kind);
/* lode's word for it: "exact" for containment, "strong" within a file, "resolved" across files, else "heuristic". */
const char *edge_confidence(const Edge *edge, Node from);

#endif
