/* Runs jobs in child processes, so that a job that crashes or hangs costs only itself.
 *
 * A child is a fork with no other descriptors open. Its function may use the heap and what the parent had in memory,
 * but no database handle and no lock. */
#ifndef OS_WORKERS_H
#define OS_WORKERS_H

#include "base/buf.h"
#include "base/error.h"

typedef struct Workers Workers;

/* Runs in a child. `*state` starts as NULL and lasts as long as that child. */
typedef void WorkerFunction(void **state, Str input, Buf *output);

typedef struct {
    size_t job;  /* the number given to workers_submit */
    bool lost;   /* the child died or passed the deadline */
    bool killed; /* lost, but ended from outside, as for lack of memory: not the job's own doing */
    Str output;  /* valid until the next call on the pool */
} WorkerResult;

/* Children start when first needed, up to `limit` of them. */
Workers *workers_new(WorkerFunction *function, size_t limit);
/* Ends the children. Takes NULL. */
void workers_free(Workers *workers);

bool workers_have_room(const Workers *workers);
bool workers_are_busy(const Workers *workers);

/* Hands over a job; there must be room. The deadline counts the child's processor time, so that a loaded or suspended
 * machine loses no job. Fails only when no child can be started. */
bool workers_submit(Workers *workers, size_t job, Str input, unsigned deadline_ms, Error *err);
/* Waits for any one job to end; some job must be running. */
WorkerResult workers_collect(Workers *workers);

#endif
