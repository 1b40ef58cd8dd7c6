/* How slow work tells a front end where it is. A NULL Progress reports nothing. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stddef.h>

typedef enum {
    DEMAND_USUAL,
    DEMAND_LOW,       /* nobody waits for it yet, so other programs come first */
    DEMAND_ABANDONED, /* it should fail as soon as it can */
} Demand;

typedef struct {
    /* Called from one thread at a time, as often as the work likes. `done == total` ends a stage. */
    void (*report)(void *context, const char *stage, size_t done, size_t total);
    void *context;
    /* NULL for work that is always wanted at the usual priority. Called from the thread that began the work. */
    Demand (*demand)(void *context);
} Progress;

static inline Demand progress_demand(const Progress *progress) {
    return progress && progress->demand ? progress->demand(progress->context) : DEMAND_USUAL;
}

static inline void progress_report(const Progress *progress, const char *stage, size_t done, size_t total) {
    if (progress) progress->report(progress->context, stage, done, total);
}

#endif
