#include "os/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"

typedef struct {
    atomic_size_t next;
    size_t count;
    ParallelTask *task;
    void *context;
} Work;

size_t parallel_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static void *take_tasks(void *argument) {
    Work *work = argument;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;) work->task(work->context, index);
    return NULL;
}

void parallel_for(size_t count, size_t threads, ParallelTask *task, void *context) {
    Work work = {.count = count, .task = task, .context = context};
    size_t wanted = MIN(count, threads);
    pthread_t *helpers = memory_zeroed(wanted, sizeof *helpers);
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, take_tasks, &work) == 0) started++;
    take_tasks(&work);
    for (size_t i = 0; i < started; i++) pthread_join(helpers[i], NULL);
    free(helpers);
}
