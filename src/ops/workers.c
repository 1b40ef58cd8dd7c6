#include "ops/workers.h"

#include "code/index/analysis.h"

const WorkerType *const WORKER_TYPES[] = {&ANALYSIS_WORKER, NULL};
