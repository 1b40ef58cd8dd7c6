/* The state of bind.h's work. */
#ifndef CODE_BINDER_H
#define CODE_BINDER_H

#include "code/corpus/node.h"
#include "code/graph/modules.h"

enum { BINDER_STEPS_MAX = 300 };

/* Start with binder_new. It remembers what it has worked out. */
typedef struct {
    Corpus *corpus;
    Modules modules;
    IntMap base_numbers;
    VEC(Nodes) bases;
    IntMap indexed_files;
    IntMap child_numbers;
    Nodes children;
    Map name_numbers;
    VEC(Nodes) named;
    FileIndex from;      /* of the reference being bound */
    unsigned nesting;    /* of searches for bases */
    unsigned steps;      /* left for the binding in progress: imports and aliases can form cycles */
    bool skips_requests; /* set it to leave client code's edges out, which take every route to find */
} Binder;

static inline Binder binder_new(Corpus *corpus) { return (Binder){.corpus = corpus, .modules.corpus = corpus}; }

/* For a caller that goes through nodes of several corpora. A zeroed binder will do to start with. */
static inline Binder *binder_for(Binder *binder, Node node) {
    if (binder->corpus != node.corpus) *binder = binder_new(node.corpus);
    return binder;
}

/* Begins one binding, of something that is written in the file `from`. */
static inline void binder_start(Binder *binder, FileIndex from) {
    binder->from = from;
    binder->steps = BINDER_STEPS_MAX;
}

/* False once the binding has used up its steps. */
static inline bool binder_take_step(Binder *binder) {
    if (!binder->steps) return false;
    binder->steps--;
    return true;
}

#endif
