/* Time in nanoseconds. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* Wraps round for a date centuries away, which a file's time stamp can be. */
static inline int64_t clock_ns_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec);
}

static inline int64_t clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return clock_ns_of(now);
}

/* Since the epoch. */
static inline int64_t clock_wall_ns(void) { return clock_read(CLOCK_REALTIME); }
/* For durations and deadlines: never jumps. */
static inline int64_t clock_steady_ns(void) { return clock_read(CLOCK_MONOTONIC); }
/* The processor time that this thread has used. */
static inline int64_t clock_thread_ns(void) { return clock_read(CLOCK_THREAD_CPUTIME_ID); }

#endif
