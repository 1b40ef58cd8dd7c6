/* The fitted numbers of ranking. training/fit.py writes models.c, and docs/maintainers/training.md says how.
 *
 * Each model is linear: it gives the logarithm of some odds as a weighted sum of the inputs of stages/inputs.h. */
#ifndef CODE_FITTED_MODELS_H
#define CODE_FITTED_MODELS_H

#include <stddef.h>

typedef enum {
    MODEL_FILE,     /* that a candidate is the file that is needed, next to the others */
    MODEL_SYMBOL,   /* that a hit is the place in its file, likewise */
    MODEL_PRESENCE, /* from the best file: that the query is about anything here */
    MODELS
} Model;

enum { INPUTS_PER_FEATURE = 2, FEATURE_NAME_BYTES = 24 };

typedef struct {
    char feature[FEATURE_NAME_BYTES];
    float weights[MODELS][INPUTS_PER_FEATURE];
} FittedRow;

/* The models for one kind of query. */
typedef struct {
    const FittedRow *rows; /* in the order of FEATURES; any that were added since have none */
    size_t row_count;
    double presence_bias;
    double weak_below; /* in the presence model's score */
    /* A file's calibrated odds are a sum of: its odds among the candidates, the presence model's score, and 1. */
    double of_share, of_presence, of_one;
} Fitted;

extern const Fitted FITTED_FOR_SHORT, FITTED_FOR_LONG;

#endif
