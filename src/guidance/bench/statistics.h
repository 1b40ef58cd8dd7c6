/* How sure a score is. The unit is always the ask: more trials of one ask say nothing about the asks that were not
 * written. docs/measurements/guidance.md has the coverage of these methods in simulation. */
#ifndef GUIDANCE_STATISTICS_H
#define GUIDANCE_STATISTICS_H

#include "base/str.h"

#define SIGNIFICANCE 0.05
/* What rounding can do to a sum of scores: eight of ten must meet 0.8 however it was summed. */
#define NEGLIGIBLE 1e-9

/* A value with its 95% interval; all NaN when `count`, the number of asks behind it, is 0. */
typedef struct {
    double value;
    double low;
    double high;
    size_t count;
} Estimate;

/* Values from 0 to 1, one for each ask. Empty when zeroed. */
typedef struct {
    size_t count;
    double weight;
    double squared_weights;
    double sum;
    double squares;
} Sample;

/* `weight` is above 0, and is 1 unless some asks count for less. */
void sample_add(Sample *sample, double value, double weight);
/* The mean. Its variance under resampling of the asks has a closed form, so none are drawn; the interval is that of a
 * proportion with the same variance, which keeps it within 0 and 1 and honest near them. */
Estimate sample_estimate(const Sample *sample);

typedef struct {
    Estimate change;
    double p; /* two-sided: how often a change this large comes about when each ask is as likely to move either way */
} Difference;

/* Tests differences from -1 to 1, one for each ask, by flipping their signs. The interval is every shift that the same
 * test would not reject. The same input always gives the same result. */
Difference difference_test(const double *differences, size_t count);

static inline bool difference_is_clear(const Difference *difference) { return difference->p <= SIGNIFICANCE; }

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *state) {
    uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

#endif
