/* The first pass of a search: how many lines match in each file. It keeps no text, so a flood costs no memory. */
#ifndef CODE_GREP_TALLY_H
#define CODE_GREP_TALLY_H

#include "code/grep/pattern.h"
#include "code/search/priors.h"

typedef struct {
    Corpus *corpus;
    Str path;
    size_t count;              /* of matching lines */
    Alternatives alternatives; /* that they match */
    Role role;
    bool is_secret; /* its lines must not be shown */
} MatchedFile;

typedef struct {
    Str path;           /* as a reply shows it */
    const char *reason; /* a sentence that names it */
} UnsearchedFile;

typedef struct {
    const Pattern *pattern;
    size_t most_per_file;
    VEC(MatchedFile) files; /* by role, then as matched_compare_paths has them */
    size_t total;
    size_t by_alternative[ALTERNATIVES_MAX];
    size_t searched;                /* text files */
    VEC(UnsearchedFile) unsearched; /* that may be text, but could not be read */
    const char *runaway;            /* the reason of the first in which the pattern was stopped, or NULL */
} Tally;

/* By corpus, then by path. */
int matched_compare_paths(const MatchedFile *a, const MatchedFile *b);

/* Reads those of `paths` that can match, on every core. The result lives in `arena`. Fails when the pattern runs away
 * in several files, or matches in no other. */
bool tally_matches(Arena *arena, const Pattern *pattern, const CorpusPaths *paths, size_t most_per_file, Tally *out,
                   Error *err);
/* A tally with no pattern, in which each of `paths` counts once. */
Tally tally_of_paths(Arena *arena, const CorpusPaths *paths);

#endif
