/* Whether one run did better than another. Asks are paired by their text and labels, so the suite may have grown or
 * been renumbered between the two. The verdict rests on `match` alone: with several scores, one would differ by luck.
 */
#ifndef GUIDANCE_COMPARISON_H
#define GUIDANCE_COMPARISON_H

#include "guidance/bench/copying.h"
#include "guidance/bench/runs/run.h"

typedef enum { VERDICT_NO_EVIDENCE, VERDICT_SAME, VERDICT_UNCLEAR, VERDICT_BETTER, VERDICT_WORSE, VERDICTS } Verdict;

/* Over the pairs that have the score in both runs. */
typedef struct {
    Estimate before;
    Estimate after;
    Difference difference; /* after less before */
} ScoreChange;

typedef struct {
    size_t before; /* positions in the two runs */
    size_t after;
    double change; /* in match */
} AskPair;

/* One is NULL for an item that was added or removed. */
typedef struct {
    const Item *before;
    const Item *after;
} ItemChange;

typedef struct {
    const Run *before;
    const Run *after;
    Verdict verdict;
    ScoreChange scores[SCORES];
    ScoreChange held_out; /* match, on those asks alone */
    size_t paired;
    size_t unpaired;       /* asks that only one run has */
    size_t unscored;       /* paired asks with no scored trial in one run or both */
    VEC(AskPair) changed;  /* the worst change first */
    size_t improved;       /* of those */
    VEC(ItemChange) items; /* whose description or place on the menu differs */
    VEC(Copying) copies;   /* those of them that took the asks' words, if the later selector only matches words */
    bool is_gain_copied;   /* a clear gain may be due to that alone, so the verdict is VERDICT_UNCLEAR */
} Comparison;

/* The result lives in `arena`, and points at the runs. */
Comparison comparison_of(Arena *arena, const Run *before, const Run *after);

/* "no-evidence", "same", "unclear", "better" or "worse". */
const char *verdict_name(Verdict verdict);

#endif
