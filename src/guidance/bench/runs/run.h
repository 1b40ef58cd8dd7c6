/* A run: every trial of every ask, and what they add up to. It is whole and true after each trial that is recorded, so
 * it can be shown while it grows, or when it is cut short. One thread at a time uses it; all of it lives in one arena.
 */
#ifndef GUIDANCE_RUN_H
#define GUIDANCE_RUN_H

#include "guidance/bench/asks.h"
#include "guidance/bench/scores.h"
#include "guidance/bench/selector.h"
#include "guidance/bench/statistics.h"

typedef struct {
    TrialStatus status;
    Picks picks;     /* in the selector's order */
    StrList unknown; /* ids that are not on the menu, which lower only match */
    bool is_ranked;
    Picks ranking;
    Str text;
    Str error;
    size_t attempts;
} Trial;

typedef struct {
    const Ask *ask;
    Picks expected;
    Picks poison;
    Trial *trials;
    size_t counts[TRIAL_STATUSES];
    size_t *picked; /* for each item, the number of trials that picked it */
    size_t version; /* rises with each trial that is recorded */
} AskResult;

/* How a run was made, besides its catalog and its asks. */
typedef struct {
    Str selector;
    Str model; /* may be empty, like the next two */
    Str endpoint;
    Str host;
    Str reader;
    Str menu; /* as it was shown, with RUN_ASK_MARK for the ask */
    bool is_shuffled;
    int64_t seed;
} RunSetup;

#define RUN_ASK_MARK "{ask}"

enum { RUN_TRIALS_MAX = 50, RUN_CELLS_MAX = 50000000 /* asks, times items and trials */ };

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    RunSetup setup;
    size_t id; /* in the store, or 0 */
    Str name;  /* the user's for it; may be empty */
    Str created;
    size_t resumed; /* the trials that an earlier start had finished */
    size_t ask_count;
    size_t trial_count; /* for each ask */
    AskResult *results;
    Scores *scores; /* for each ask */
    size_t *picked; /* for each item, over all asks */
    size_t counts[TRIAL_STATUSES];
    Map unknown_ids; /* to the number of times that each was given */
    Map errors;      /* from the cause of a failed or unparsed trial to the number of them */
    Usage usage;
    Str stopped; /* why it was cut short, or empty */
} Run;

/* Every trial starts as TRIAL_SKIPPED. The catalog and the asks must outlive the run. */
Run run_new(Arena *arena, const Catalog *catalog, const AskList *asks, const RunSetup *setup, size_t trials);
/* Copies what it needs from `answer`. Each trial is recorded at most once. */
void run_record(Run *run, size_t ask, size_t trial, const Answer *answer);

/* As catalog_noun, for a run that may have been stored: only a package has no host. */
static inline const char *run_noun(const Run *run) { return run->setup.host.len ? "item" : "node"; }

static inline bool trial_is_scored(TrialStatus status) { return status == TRIAL_ANSWERED || status == TRIAL_EMPTY; }
static inline size_t trials_scored(const size_t *counts) { return counts[TRIAL_ANSWERED] + counts[TRIAL_EMPTY]; }

/* "answered", "empty", "unparsed", "failed" or "skipped". */
const char *trial_status_name(TrialStatus status);

/* The items' positions as they stand on one trial's menu, in `arena`; NULL unless the run is shuffled. The order
 * follows from the seed, the ask's text and the trial alone, so two runs of one catalog meet the same orders. */
const size_t *run_order(Arena *arena, const Run *run, size_t ask, size_t trial);

/* A score's mean over the asks that have it. */
Estimate run_estimate(const Run *run, Score score);

/* The number of items that some trial picked. */
size_t run_selected_ever(const Run *run);

#endif
