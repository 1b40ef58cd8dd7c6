/* A worker: this program, started again with a hidden argument, which does jobs for its parent. workers.h is the
 * parent's side.
 *
 * Each message on its standard input and output is a WorkerHeader and then a body. Its first says who it is. */
#ifndef OS_WORKER_H
#define OS_WORKER_H

#include "base/buf.h"

#define WORKER_ARGUMENT "--internal-worker"

/* A job sees nothing of the parent but `input`. */
typedef struct {
    const char *name;
    /* `*state` starts as NULL, and is kept from one job to the next. */
    void (*run)(void **state, Str input, Buf *output);
    void (*release)(void *state); /* NULL when `run` keeps none */
} WorkerType;

typedef struct {
    uint32_t size;        /* of the body */
    uint32_t deadline_ms; /* of a job */
} WorkerHeader;

/* Call early in main. In a process that was started as a worker of one of `types`, which ends with NULL, this does jobs
 * until its input ends, and exits. */
void worker_main(int argc, char **argv, const WorkerType *const *types);
/* Whether this program's main has made that call, so that it can be started as a worker. */
bool worker_is_available(void);
/* Whether this process is a worker. Its one thread then does nothing but jobs. */
bool worker_is_this_process(void);

/* Appends a message. */
void worker_add_message(Buf *out, Str body, unsigned deadline_ms);
/* The body of a worker's first message. */
Str worker_greeting(void);

#endif
