/* Tunes the C library's heap. Where it cannot be tuned, these do nothing. */
#ifndef OS_HEAP_H
#define OS_HEAP_H

#include <stddef.h>
#include <stdint.h>

/* For a process that takes and frees the same memory over and over: a server or a worker. Freed memory is kept for the
 * next job, since having it mapped again is a fifth of a query's time. Call before any thread starts. */
void heap_keep_warm(void);

/* Call after answering a request that began at `started_ns`. After a slow one, which may have used any amount, the free
 * pages go back to the system: so a server keeps no more than quick requests need. */
void heap_give_back(int64_t started_ns);

/* For memory_on_large_block: filling a large block costs more in page faults than in copying, unless its pages are
 * huge. */
void heap_prefer_huge_pages(void *block);

#endif
