#include "os/heap.h"

#include <stdlib.h>

#if defined(__GLIBC__) && !defined(WINNOW_PORTABLE)
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/arena.h"
#include "os/clock.h"
#include "os/parallel.h"

enum { KEEP_BYTES = 32 << 20, GROWTH_BYTES = 1 << 20, QUICK_MS = 200, CORES_PER_POOL = 4 };

void heap_keep_warm(void) {
    mallopt(M_MMAP_THRESHOLD, KEEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEEP_BYTES);
    mallopt(M_TOP_PAD, GROWTH_BYTES);
    /* Each pool keeps that much, and there would be eight for each core. */
    mallopt(M_ARENA_MAX, (int)MAX(parallel_cores() / CORES_PER_POOL, 1));
}

void heap_give_back(int64_t started_ns) {
    if (clock_steady_ns() - started_ns > QUICK_MS * NS_PER_MS) malloc_trim(0);
}

/* The advice covers every page that the block touches, so that its mapping stays whole and can still be moved without a
 * copy. */
void heap_prefer_huge_pages(void *block) {
    size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - before, before + malloc_usable_size(block), MADV_HUGEPAGE);
}

#else

void heap_keep_warm(void) {}

void heap_give_back(int64_t started_ns) { (void)started_ns; }

void heap_prefer_huge_pages(void *block) { (void)block; }

#endif
