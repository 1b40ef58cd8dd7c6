/* Compares JSON text with a value as the text arrives, so that the text need be neither kept nor parsed. */
#ifndef DATA_MATCH_H
#define DATA_MATCH_H

#include "data/read/members.h"

typedef struct {
    const Json *container;
    Member member; /* the next */
} MatchLevel;

typedef struct {
    const Json *root; /* NULL once its text has begun */
    size_t bytes;     /* matched so far */
    size_t depth;
    MatchLevel levels[LIMIT_JSON_DEPTH];
} Match;

void match_start(Match *match, const Json *root);

/* Whether `text`, which must end where some value does, is what spelling_add_value would write next. False, too, for
 * text that is too long or too deep to be parsed. */
bool match_next(Match *match, Str text);

static inline bool match_is_complete(const Match *match) { return !match->root && !match->depth; }

#endif
