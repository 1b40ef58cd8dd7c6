/* Time in nanoseconds. */
#ifndef OS_CLOCK_H
#define OS_CLOCK_H

#include "base/str.h"

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/* Since the epoch. */
int64_t clock_wall_ns(void);
/* For durations and deadlines: never jumps. */
int64_t clock_steady_ns(void);
/* The processor time that this thread has used. */
int64_t clock_thread_ns(void);

void clock_sleep_ms(unsigned ms);

typedef enum {
    DATE_LOCAL_DAY,    /* 2024-03-09 */
    DATE_LOCAL_MINUTE, /* 2024-03-09 17:05 */
    DATE_UTC_SECOND,   /* 2024-03-09T16:05:42Z */
} DateStyle;

/* `seconds` since the epoch as a date in `arena`, followed by a NUL; "" when no calendar reaches that far. */
Str clock_date(Arena *arena, int64_t seconds, DateStyle style);

#endif
