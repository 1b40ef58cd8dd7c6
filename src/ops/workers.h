/* Every kind of worker process that an operation may start, for main to hand to worker_main. */
#ifndef OPS_WORKERS_H
#define OPS_WORKERS_H

#include "os/process/worker.h"

/* Ends with NULL. */
extern const WorkerType *const WORKER_TYPES[];

#endif
