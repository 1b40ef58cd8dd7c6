#include "code/pack/fit.h"

Fitter fitter_new(Arena *arena, ReplyWriter *write, const void *context) {
    return (Fitter){write, context, .meter = {.arena = arena}};
}

size_t fitter_measure(Fitter *fitter) {
    Buf trial = {0};
    fitter->write(fitter->context, &trial);
    size_t cost = meter_count(&fitter->meter, buf_str(&trial));
    buf_free(&trial);
    return cost;
}

void fitter_raise(Fitter *fitter, size_t *setting, size_t most, size_t budget) {
    size_t fits = *setting;
    /* The whole is tried first: it usually fits, and it has no line that says what is left out. */
    size_t trial = most;
    while (fits < most) {
        *setting = trial;
        if (fitter_measure(fitter) <= budget) {
            fits = trial;
        } else {
            most = trial - 1;
        }
        trial = fits + (most - fits + 1) / 2;
    }
    *setting = fits;
}
