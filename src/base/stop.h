/* How slow work learns that nobody waits for it any more. A zeroed Stop is never wanted. */
#ifndef BASE_STOP_H
#define BASE_STOP_H

#include <stdbool.h>

typedef struct {
    bool (*wanted)(const void *context);
    const void *context;
} Stop;

static inline bool stop_is_wanted(Stop stop) { return stop.wanted && stop.wanted(stop.context); }

#endif
