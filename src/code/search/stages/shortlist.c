#include "code/search/stages/shortlist.h"

static int best_first(const void *left, const void *right) {
    const Contender *a = left;
    const Contender *b = right;
    if (a->score != b->score) return COMPARE(b->score, a->score);
    return COMPARE(node_key(a->node), node_key(b->node));
}

void shortlist_finish(Shortlist *best) {
    vec_sort(&best->list, best_first);
    if (best->list.count < best->limit) return;
    best->list.count = best->limit;
    best->bar = vec_last(&best->list)->score;
}

void shortlist_offer(Shortlist *best, Node node, double score) {
    if (score <= best->bar) return;
    vec_push(node.corpus->arena, &best->list, (Contender){node, score});
    if (best->list.count >= 2 * best->limit) shortlist_finish(best);
}
