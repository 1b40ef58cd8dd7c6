/* An edge: one place in the source that ties two nodes together. edges.h finds them. */
#ifndef CODE_EDGE_H
#define CODE_EDGE_H

#include "code/corpus/node.h"

typedef enum {
    EDGE_CALLS,
    EDGE_EXTENDS,
    EDGE_IMPLEMENTS, /* from a method to one without a body, or from a type to an interface that it does not name */
    EDGE_OVERRIDES,  /* from a method to one with a body */
    EDGE_HANDLES,    /* from a route to its handler */
    EDGE_REQUESTS,   /* from client code to a route */
    EDGE_USES,       /* a name that is not called: a callback, a getter, a type, a constant */
    EDGE_IMPORTS,
    EDGE_CONTAINS,
    EDGE_DEFINES,
} EdgeKind;

typedef enum {
    EDGE_CERTAIN,
    EDGE_NAME_ONLY, /* the name fits and nothing rules it out */
    EDGE_OUTSIDE,   /* to a stub */
} Certainty;

/* For an edge that is not certain: the method that its call is bound to, for certain, in place of this one. */
typedef enum { DETOUR_NONE, DETOUR_BASE, DETOUR_IMPLEMENTATION } Detour;

typedef struct {
    EdgeKind kind;
    Certainty certainty;
    Node node;      /* the other end */
    FileIndex file; /* where it is written */
    uint32_t line;
    Str detail; /* the name as written */
    Detour detour;
    bool is_dispatched; /* it is written on an instance, so an override may be what runs */
    Node receiver;      /* the type of that instance; index 0 when it is not known */
} Edge;

/* Sorted by certainty, then kind, then place. */
typedef struct {
    VEC(Edge) list;
    bool partial; /* more files name it than were read */
} Edges;

/* "CALLS" and so on. */
const char *edge_kind_name(EdgeKind kind);
/* lode's word for it: "exact" for containment, "strong" within a file, "resolved" across files, else "heuristic". */
const char *edge_confidence(const Edge *edge, Node from);

/* For a reference in `file`, between `other` and the definition `target`. */
Edge edge_of_ref(Certainty certainty, Node other, Node target, FileIndex file, const Ref *ref);
Edge edge_of_import(Certainty certainty, Node other, FileIndex file, const Import *import);
/* Between `child` and its parent. `other` is either. */
Edge edge_of_child(Node child, Node other);

/* Sorts them, and drops each use that another edge on its line makes redundant. */
void edges_settle(Arena *arena, Edges *edges);

static inline bool edge_is_structure(const Edge *edge) {
    return edge->kind == EDGE_CONTAINS || edge->kind == EDGE_DEFINES;
}

static inline bool edge_is_implementation(const Edge *edge) {
    return edge->kind == EDGE_IMPLEMENTS || edge->kind == EDGE_OVERRIDES;
}

/* Whether it is more than a guess. */
static inline bool edge_is_bound(const Edge *edge) {
    return edge->certainty == EDGE_CERTAIN || edge->detour != DETOUR_NONE;
}

#endif
