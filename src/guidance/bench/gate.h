/* The conditions that a run must meet in CI. One that cannot be checked has failed. Everything lives in the arena. */
#ifndef GUIDANCE_GATE_H
#define GUIDANCE_GATE_H

#include "guidance/bench/analysis.h"
#include "guidance/bench/comparison.h"

typedef struct {
    Score score; /* SCORES for the recall of every item that an ask expects */
    bool is_maximum;
    double bound;
} Threshold;

typedef struct {
    VEC(Threshold) thresholds;
    double max_drop; /* in match from the baseline, clear or not; NaN to fail only on a clear one */
} GateRules;

typedef struct {
    Str name;
    bool passed;
    Str found;
} GateCheck;

typedef struct {
    VEC(GateCheck) checks; /* none when nothing was asked */
    size_t failures;
} Gate;

/* Adds thresholds written as "recall=0.8,match=0.7". Fails with ERROR_USAGE. */
bool gate_add_thresholds(Arena *arena, Str list, bool is_maximum, GateRules *rules, Error *err);

/* `baseline` may be NULL. */
Gate gate_check(Arena *arena, const GateRules *rules, const Run *run, const Analysis *analysis,
                const Comparison *baseline);

#endif
