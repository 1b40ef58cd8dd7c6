/* How slow work tells a front end where it is. A NULL Progress reports nothing. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stddef.h>

typedef struct {
    /* Called from one thread at a time, as often as the work likes. `done == total` ends a stage. */
    void (*report)(void *context, const char *stage, size_t done, size_t total);
    void *context;
} Progress;

static inline void progress_report(const Progress *progress, const char *stage, size_t done, size_t total) {
    if (progress) progress->report(progress->context, stage, done, total);
}

#endif
