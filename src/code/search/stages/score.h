/* The third stage: one number from a hit's features. It is their weighted sum, times its priors and its variety. */
#ifndef CODE_SCORE_H
#define CODE_SCORE_H

#include "code/search/stages/features.h"

double score_of(const Hit *hit);
/* What the file's best symbol may score before its prior, as far as can be told without reading its outline. */
double score_of_unread_file(const Search *search, Node file);

/* Best first. The deepest frames of a traceback lead, whatever they score. */
void score_sort(Hits *hits);

/* A score, part by part: the sum of those that are no factor, times those that are. */
typedef struct {
    double of[PARTS];
} ScoreParts;

ScoreParts score_parts(const Hit *hit);
const char *score_part_name(Part part);
static inline bool score_part_is_factor(Part part) { return part == PART_PRIOR || part == PART_REPEAT; }

#endif
