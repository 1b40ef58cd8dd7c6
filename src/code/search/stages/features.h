/* The second stage: the numbers that describe a hit. They are raw, so that they can be exported, fitted and explained.
 *
 * A feature is one function and one row in features.c. */
#ifndef CODE_FEATURES_H
#define CODE_FEATURES_H

#include "code/search/hit.h"
#include "code/search/stages/search.h"

/* The parts of a score that --explain shows. */
typedef enum {
    PART_WORDS,
    PART_FILE,
    PART_PATH,
    PART_NAME_WORDS,
    PART_NAMED,
    PART_QUOTED,
    PART_PRIOR,
    PART_REPEAT,
    PARTS
} Part;

typedef struct {
    const char *name; /* in --explain */
    double (*measure)(const Search *search, const Hit *hit);
    Part part;
    /* It is the same for all of a file and needs no outline, so it also helps to choose the files that are read. */
    bool picks_files;
    double weight; /* what the score multiplies it by. A prior has none: it is a factor of the whole. */
} Feature;

extern const Feature FEATURES[];
extern const size_t FEATURE_COUNT;

/* Sets the hit's `features`. */
void features_measure(const Search *search, Hit *hit);

#endif
