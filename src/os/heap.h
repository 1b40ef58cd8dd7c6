/* Tunes the heap for a process that takes and frees the same memory over and over: a server or a worker. */
#ifndef OS_HEAP_H
#define OS_HEAP_H

#include <malloc.h>

#include "os/clock.h"

enum { HEAP_KEEP_BYTES = 32 << 20, HEAP_QUICK_MS = 200 };

/* Freed memory is kept for the next job, since having it mapped again is a fifth of a query's time. Call before any
 * thread starts. */
static inline void heap_keep_warm(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, HEAP_KEEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, HEAP_KEEP_BYTES);
    mallopt(M_TOP_PAD, 1 << 20);
#endif
}

/* Call after answering a request that began at `started_ns`. After a slow one, which may have used any amount, the free
 * pages go back to the system: so a server keeps no more than quick requests need. */
static inline void heap_give_back(int64_t started_ns) {
#ifdef M_TRIM_THRESHOLD
    if (clock_steady_ns() - started_ns > HEAP_QUICK_MS * NS_PER_MS) malloc_trim(0);
#else
    (void)started_ns;
#endif
}

#endif
