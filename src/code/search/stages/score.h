/* From features to probabilities, by the fitted models. */
#ifndef CODE_SCORE_H
#define CODE_SCORE_H

#include "code/search/stages/features.h"

typedef struct {
    Hits hits;    /* of all the candidates, in no order */
    bool is_weak; /* the query is probably about something that is not here */
} Scored;

Scored score_candidates(Search *search);

/* A hit's score, part by part: the sum of those that are no factor, times those that are. What is left after the
 * factors is shared out in proportion to how much each part raised the odds of the hit's file. */
typedef struct {
    double of[PARTS];
} ScoreParts;

ScoreParts score_parts(const Query *query, const Hit *hit);
const char *score_part_name(Part part);
static inline bool score_part_is_factor(Part part) { return part == PART_PRIOR || part == PART_REPEAT; }

#endif
