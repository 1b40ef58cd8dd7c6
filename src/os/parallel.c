#include "os/parallel.h"

#include <stdlib.h>

#include "os/native.h"
#include "os/thread.h"

typedef struct {
    atomic_size_t next;
    size_t count;
    ParallelTask *task;
    void *context;
} Work;

size_t parallel_cores(void) { return uv_available_parallelism(); }

static void take_tasks(void *argument) {
    Work *work = argument;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;) work->task(work->context, index);
}

void parallel_for(size_t count, size_t threads, ParallelTask *task, void *context) {
    Work work = {.count = count, .task = task, .context = context};
    size_t wanted = MIN(count, threads);
    Thread **helpers = memory_zeroed(wanted, sizeof(Thread *));
    size_t started = 0;
    while (started + 1 < wanted && (helpers[started] = thread_start(take_tasks, &work))) started++;
    take_tasks(&work);
    for (size_t i = 0; i < started; i++) thread_join(helpers[i]);
    free(helpers);
}
