/* Measures the features of every candidate and hit, and lays them out as the models take them. */
#ifndef CODE_SEARCH_INPUTS_H
#define CODE_SEARCH_INPUTS_H

#include "code/search/fitted/models.h"
#include "code/search/stages/features.h"

/* Each feature gives two inputs: its value, then that as a share of the best among the rivals. A file's rivals are the
 * other candidates, each counted by its prior. A hit's are the other hits of its file, and it has only the features of
 * symbols. */
static inline size_t inputs_count(void) { return INPUTS_PER_FEATURE * FEATURE_COUNT; }
static inline float inputs_value(const float *inputs, size_t feature) { return inputs[INPUTS_PER_FEATURE * feature]; }

/* Sets each `inputs`. */
void inputs_measure(Search *search);

#endif
