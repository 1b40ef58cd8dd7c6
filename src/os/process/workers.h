/* Runs jobs in worker processes, so that a job that crashes or hangs costs only itself.
 *
 * Where no worker can be started (no /proc, an emulator, a program whose main does not call worker_main), jobs run in
 * this process, one at a time and without that protection. */
#ifndef OS_WORKERS_H
#define OS_WORKERS_H

#include "base/progress.h"
#include "os/process/worker.h"

typedef struct Workers Workers;

typedef struct {
    size_t job;  /* the number given to workers_submit */
    bool lost;   /* the worker died or passed the deadline */
    bool killed; /* lost, but ended from outside, as for lack of memory: not the job's own doing */
    Str output;  /* valid until the next call on the pool */
} WorkerResult;

/* Workers start when first needed, up to `limit` of them. */
Workers *workers_new(const WorkerType *type, size_t limit);
/* Ends the workers. Takes NULL. */
void workers_free(Workers *workers);

/* They run at a low priority for as long as `progress` says that the work is not urgent. Takes NULL. */
void workers_heed(Workers *workers, const Progress *progress);

bool workers_have_room(const Workers *workers);
bool workers_are_busy(const Workers *workers);

/* Hands over a job; there must be room. The deadline counts the worker's processor time, so that a loaded or suspended
 * machine loses no job. */
void workers_submit(Workers *workers, size_t job, Str input, unsigned deadline_ms);
/* Waits for any one job to end; some job must be running. */
WorkerResult workers_collect(Workers *workers);

#endif
