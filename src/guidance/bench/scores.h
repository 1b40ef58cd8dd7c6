/* The scores of one ask, from the sets of items that its trials picked. The first four are context-control's. */
#ifndef GUIDANCE_SCORES_H
#define GUIDANCE_SCORES_H

#include "base/str.h"

/* Positions on the menu, each once, in any order. */
typedef VEC(size_t) Picks;

typedef enum {
    SCORE_CONSISTENCY, /* mean Jaccard over all pairs of trials; two empty sets agree, and one trial agrees with itself
                        */
    SCORE_PRECISION,   /* mean of hits / picked; an empty trial scores 0 */
    SCORE_RECALL,      /* mean of hits / expected */
    SCORE_POISON_RATE, /* the share of trials that picked any poison */
    SCORE_MATCH,       /* mean of score_match: the one score that a verdict rests on */
    SCORE_ABSTENTION,  /* where nothing should be picked, the share of trials that picked nothing */
    SCORE_TOP1,        /* for a selector that ranks, the share of trials with an expected item first */
    SCORE_TOP5,
    SCORES,
} Score;

/* Those before it are the ones that context-control knows. */
#define CLASSIC_SCORES SCORE_MATCH

/* The key in JSON, and the name in text and in flags. */
const char *score_key(Score score);
const char *score_name(Score score);
/* SCORES when neither is `name`. */
Score score_find(Str name);

/* NaN where a score does not apply: every one without a trial, precision and recall with nothing expected, and the
 * poison rate with no poison. */
typedef struct {
    double of[SCORES];
} Scores;

static inline bool picks_hold(const Picks *picks, size_t item) {
    for (size_t i = 0; i < picks->count; i++) {
        if (picks->items[i] == item) return true;
    }
    return false;
}

/* How well one trial fits an ask's labels, from 0 to 1: the F1 of its picks, with the `invented` ids as wrong ones. Any
 * poison makes it 0. Unless the labels are `complete`, only poison counts. */
double score_match(const Picks *picks, size_t invented, const Picks *expected, const Picks *poison, bool complete);

/* The classic scores; the others are NaN. Every position is below `menu_size`. */
Scores scores_of_trials(const Picks *trials, size_t count, const Picks *expected, const Picks *poison,
                        size_t menu_size);

/* Each score's unweighted mean over the asks that have it. */
Scores scores_mean(const Scores *asks, size_t count);

#endif
