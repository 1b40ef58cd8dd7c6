/* Fits a reply to a token budget by writing it and counting exactly what was written. */
#ifndef CODE_FIT_H
#define CODE_FIT_H

#include "base/buf.h"
#include "code/pack/meter.h"

#define NO_BUDGET SIZE_MAX

/* Appends the whole reply, as the settings in `context` now stand. */
typedef void ReplyWriter(const void *context, Buf *out);

typedef struct {
    ReplyWriter *write;
    const void *context;
    Meter meter;
} Fitter;

/* It lives as long as the arena. */
Fitter fitter_new(Arena *arena, ReplyWriter *write, const void *context);

/* What the reply would cost now, in o200k_base. */
size_t fitter_measure(Fitter *fitter);

/* Raises `*setting`, which the writer reads, as near to `most` as `budget` allows. Only a value that was seen to fit
 * replaces the one that it starts with. */
void fitter_raise(Fitter *fitter, size_t *setting, size_t most, size_t budget);

#endif
