/* Tunes the heap for a process that runs all day. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <malloc.h>

enum { HEAP_KEEP_BYTES = 128 << 10 };

/* glibc raises its thresholds as it sees large blocks, and then each thread keeps the most that it ever used. Fixing
 * them makes a request's memory go back to the system when the request ends. Call before any thread starts. */
static inline void heap_keep_small(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, HEAP_KEEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, HEAP_KEEP_BYTES);
#endif
}

/* Returns the free pages that lie between live blocks. Call after a request has been answered. */
static inline void heap_give_back(void) {
#ifdef M_TRIM_THRESHOLD
    malloc_trim(0);
#endif
}

#endif
