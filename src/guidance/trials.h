/* Carries out the trials that a run still lacks, several at a time. */
#ifndef GUIDANCE_TRIALS_H
#define GUIDANCE_TRIALS_H

#include "guidance/run.h"

/* Called about ten times a second, on the thread that called trials_run. Returns false to cancel. */
typedef bool TrialsWatcher(void *context, const Run *run);

/* At most `concurrency` trials are under way at once. A failed trial is recorded like any other. The run stops early,
 * and says why, when it is cancelled or when trial after trial fails for a reason that will not pass. */
void trials_run(Run *run, size_t concurrency, TrialsWatcher *watch, void *context);

#endif
