/* A node's neighbours, one edge for each place in the source. */
#ifndef CODE_EDGES_H
#define CODE_EDGES_H

#include "code/graph/bind.h"

typedef enum { EDGE_CALLS, EDGE_EXTENDS, EDGE_HANDLES, EDGE_IMPORTS, EDGE_CONTAINS, EDGE_DEFINES } EdgeKind;

typedef enum {
    EDGE_CERTAIN,
    EDGE_NAME_ONLY, /* the name fits and nothing rules it out */
    EDGE_OUTSIDE,   /* to a stub */
} Certainty;

typedef struct {
    EdgeKind kind;
    Certainty certainty;
    Node node;      /* the other end */
    FileIndex file; /* where it is written */
    uint32_t line;
    Str detail; /* the name as written */
} Edge;

/* Sorted by certainty, then kind, then place. */
typedef struct {
    VEC(Edge) list;
    bool partial; /* more files name it than were read */
} Edges;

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

static inline bool edge_is_structure(const Edge *edge) {
    return edge->kind == EDGE_CONTAINS || edge->kind == EDGE_DEFINES;
}

#endif
