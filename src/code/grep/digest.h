/* What a reply shows of a search: everything if it fits, else folded to definitions and then to files with counts.
 *
 * Like the pack's planner, this knows no output format: it has the format write each trial, and counts that. */
#ifndef CODE_GREP_DIGEST_H
#define CODE_GREP_DIGEST_H

#include "base/hash/ledger.h"
#include "code/grep/order.h"
#include "code/pack/fit.h"
#include "code/pack/passage.h"

/* Each count shows the things whose rank is below it. */
typedef struct {
    size_t matches;
    size_t surroundings;
    size_t places; /* by name, where their lines are not shown */
    size_t files;  /* by path and count, where nothing else of them is */
    size_t notes;  /* of the tally's unsearched files */
    bool details;  /* the counts by alternative and by folder */
} Shown;

typedef struct {
    Arena *arena;
    const Tally *tally;
    FoundFiles files; /* as they are listed: by role, those with a definition first, then by path */
    bool has_surroundings;
    size_t all_surroundings;
    Shown shown;
    const void *style; /* the format's own */
} Digest;

typedef void DigestWriter(const Digest *digest, Buf *out);

typedef struct {
    FindingOptions findings; /* `before`, `after` and `line_bytes` */
    size_t budget;           /* or NO_BUDGET */
    Ledger *ledger;          /* or NULL. Matches that it knows are only numbered, and those shown are added to it. */
    DigestWriter *write;
    const void *style;
} DigestOptions;

/* Appends the reply, which counts at most the budget in o200k_base. */
void digest_write(Arena *arena, const Tally *tally, const DigestOptions *options, Buf *out);

/* A definition that holds matches, or a match outside any. */
typedef struct {
    Node node;       /* or NO_NODE */
    LineRange lines; /* from its first match to its last */
    bool defines;    /* a match is on its name */
} MatchPlace;

typedef VEC(MatchPlace) MatchPlaces;

/* The leading places that a reply of that budget would draw on, best first. See order.h. */
MatchPlaces digest_leading_places(Arena *arena, const Tally *tally, size_t budget);

static inline bool digest_shows_line(const Digest *digest, const FoundLine *line) {
    return line->rank < (line_is_match(line) ? digest->shown.matches : digest->shown.surroundings);
}

size_t digest_shown_matches(const Digest *digest, const FoundFile *file);

#endif
