/* Keeps the best few of many nodes, without sorting them all. */
#ifndef CODE_SHORTLIST_H
#define CODE_SHORTLIST_H

#include "code/corpus/node.h"

typedef struct {
    Node node;
    double score;
} Contender;

/* Start with `limit` set, and offer nodes in the order of their keys: of two that tie, the first stays. */
typedef struct {
    size_t limit;
    double bar; /* a score must pass it */
    VEC(Contender) list;
} Shortlist;

void shortlist_offer(Shortlist *best, Node node, double score);
/* Leaves at most `limit` in the list, best first. */
void shortlist_finish(Shortlist *best);

#endif
