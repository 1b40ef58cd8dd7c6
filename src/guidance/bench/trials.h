/* Carries out the trials that a run still lacks, several at a time. */
#ifndef GUIDANCE_TRIALS_H
#define GUIDANCE_TRIALS_H

#include "guidance/bench/runs/run_store.h"

typedef struct {
    const Selector *selector;
    size_t concurrency;
    size_t max_tokens; /* no trial starts that is expected to take the total past this; 0 for no cap */
    RunFile *file;     /* gets each trial the moment that it ends; may be NULL */
    /* Called about ten times a second, on the thread that called trials_run. Returns false to cancel. */
    bool (*watch)(void *context, const Run *run);
    void *context;
} TrialsOptions;

/* A failed trial is recorded like any other. The run stops early, and says why, when it is cancelled, reaches its cap,
 * when an answer ends it, or when trial after trial fails for a reason that will not pass. */
void trials_run(Run *run, const TrialsOptions *options);

/* The o200k_base tokens of the messages that the missing trials would send to a model, in one request each. */
size_t trials_estimate(const Run *run, const Selector *selector);

#endif
