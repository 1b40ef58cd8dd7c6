/* The numbers that describe a candidate. They are raw, so that they can be exported, fitted and explained.
 *
 * A feature is one function and one row in features.c. It has no effect until the models are fitted again. */
#ifndef CODE_FEATURES_H
#define CODE_FEATURES_H

#include "code/search/stages/search.h"

/* The parts of a score that --explain shows. */
typedef enum {
    PART_WORDS,
    PART_FILE,
    PART_PATH,
    PART_NAME_WORDS,
    PART_NAMED,
    PART_QUOTED,
    PART_LINKS,
    PART_HISTORY,
    PART_PRIOR,
    PART_REPEAT,
    PARTS
} Part;

/* What a feature is about. A file has, of a feature of symbols, the most that any of its hits has. */
typedef enum { OF_QUERY, OF_FILE, OF_SYMBOL } Level;

/* The fit is held to it, so that more evidence never lowers a hit. */
typedef enum { EITHER_WAY = 0, RAISES = 1, LOWERS = -1 } Direction;

/* Whether it also counts as a share of the best among its rivals: see inputs.h. */
typedef enum { ABSOLUTE, RELATIVE_TOO } Scale;

/* What is measured: `file` and `hit` are NULL above their levels. */
typedef struct {
    const Query *query;
    const WordScores *words;
    const Candidate *file;
    const Hit *hit;
} Measured;

typedef struct {
    const char *name;
    double (*measure)(const Measured *it);
    Level level;
    Part part;
    Direction direction;
    Scale scale;
} Feature;

extern const Feature FEATURES[];
extern const size_t FEATURE_COUNT;

#endif
