/* Runs independent tasks on several threads. */
#ifndef OS_PARALLEL_H
#define OS_PARALLEL_H

#include <stddef.h>

/* The processors that this process may use; at least 1. */
size_t parallel_cores(void);

typedef void ParallelTask(void *context, size_t index);

/* Calls `task` for each index below `count`, on at most `threads` threads including the caller's, and returns when all
 * are done. Indexes start in order. If no thread can be started, the caller does all the work. */
void parallel_for(size_t count, size_t threads, ParallelTask *task, void *context);

#endif
