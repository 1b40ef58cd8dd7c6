/* The scores of one ask, from the sets of items that its trials picked. These are context-control's definitions. */
#ifndef GUIDANCE_SCORES_H
#define GUIDANCE_SCORES_H

#include "base/arena.h"

/* Positions on the menu, each once, in any order. */
typedef VEC(size_t) Picks;

typedef enum {
    SCORE_CONSISTENCY, /* mean Jaccard over all pairs of trials; two empty sets agree, and one trial agrees with itself
                        */
    SCORE_PRECISION,   /* mean of hits / picked; an empty trial scores 0 */
    SCORE_RECALL,      /* mean of hits / expected */
    SCORE_POISON_RATE, /* the share of trials that picked any poison */
    SCORES,
} Score;

/* NaN where a score does not apply: every one without a trial, precision and recall with nothing expected, and the
 * poison rate with no poison. */
typedef struct {
    double of[SCORES];
} Scores;

/* Every position is below `menu_size`. */
Scores scores_of_trials(const Picks *trials, size_t count, const Picks *expected, const Picks *poison,
                        size_t menu_size);

/* Each score's unweighted mean over the asks that have it. */
Scores scores_mean(const Scores *asks, size_t count);

#endif
