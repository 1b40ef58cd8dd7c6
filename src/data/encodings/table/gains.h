/* Estimates which values are worth lines of their own: those that are tables, and those that hold one. */
#ifndef DATA_ENCODINGS_TABLE_GAINS_H
#define DATA_ENCODINGS_TABLE_GAINS_H

#include "base/json/json.h"

typedef struct {
    const Json *root;
    uint16_t *tokens; /* for each node of the tape; NULL for a delimited file, whose cells hold no tables */
} Gains;

/* One pass over the tape. The result lives in `arena`. */
Gains gains_estimate(Arena *arena, const Json *root);

/* About how many tokens the value saves as a block; 0 if it is better within a line. */
static inline size_t gain_of(const Gains *gains, const Json *value) {
    return gains->tokens ? gains->tokens[value - gains->root] : 0;
}

#endif
