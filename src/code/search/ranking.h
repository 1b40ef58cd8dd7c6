/* What ranking gives. */
#ifndef CODE_RANKING_H
#define CODE_RANKING_H

#include "code/search/hit.h"
#include "code/search/stages/words.h"

typedef enum { MATCH_NONE, MATCH_WEAK, MATCH_GOOD } Match;

typedef struct {
    Hits hits;              /* best first */
    bool has_only_subjects; /* the query asks for nothing but those hits */
    Match match;
    Str advice; /* why the match is weak or missing, or which words of a question no file has; else "" */
    WordScores words;
} Ranking;

static inline const char *match_text(Match match) {
    static const char *const TEXTS[] = {[MATCH_NONE] = "none", [MATCH_WEAK] = "weak", [MATCH_GOOD] = "good"};
    return TEXTS[match];
}

#endif
