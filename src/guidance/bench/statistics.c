#include "guidance/bench/statistics.h"

#include <math.h>
#include <stdlib.h>

#define Z_95 1.959963984540054
/* Wilson's interval covers under 93% at some rates with 30 asks, and Agresti and Coull's over 97%. They have the same
 * centre, and a width this far from the first to the second does neither. */
#define TOWARDS_AGRESTI_COULL 0.6

enum { EXACT_ASKS_MAX = 14, DRAWS = 9999, WORD_BITS = 64 };

void sample_add(Sample *sample, double value, double weight) {
    sample->count++;
    sample->weight += weight;
    sample->squared_weights += weight * weight;
    sample->sum += weight * value;
    sample->squares += weight * value * value;
}

/* Student's t at 97.5%, by the Cornish-Fisher series. It is too small below three degrees of freedom. */
static double t_95(double freedom) {
    double z = Z_95;
    if (freedom < 3) return freedom < 2 ? 12.706 : 4.303;
    return z + (pow(z, 3) + z) / (4 * freedom) + (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * freedom * freedom) +
           (3 * pow(z, 7) + 19 * pow(z, 5) + 17 * pow(z, 3) - 15 * z) / (384 * pow(freedom, 3));
}

/* How many asks that score only 0 or 1 would give a mean as steady. The variance of those follows from their mean; as
 * far as scores lie between, it is itself an estimate, and is allowed for as in a t interval. */
static double effective_count(const Sample *sample, double mean) {
    double count = sample->weight * sample->weight / sample->squared_weights;
    double variance = sample->squares / sample->weight - mean * mean;
    if (variance < NEGLIGIBLE) return count;
    double share = MIN(variance / (mean * (1 - mean)), 1);
    double allowance = pow(Z_95 / t_95(count - 1), 2) * (count - 1) / count;
    return MAX(count, count / share * (share + (1 - share) * allowance));
}

Estimate sample_estimate(const Sample *sample) {
    if (!sample->count) return (Estimate){NAN, NAN, NAN, 0};
    double mean = MIN(sample->sum / sample->weight, 1);
    double count = effective_count(sample, mean);
    double padded = count + Z_95 * Z_95;
    double centre = (mean * count + Z_95 * Z_95 / 2) / padded;
    double wilson = Z_95 * sqrt(count * mean * (1 - mean) + Z_95 * Z_95 / 4) / padded;
    double agresti_coull = Z_95 * sqrt(centre * (1 - centre) / padded);
    double half = wilson + TOWARDS_AGRESTI_COULL * (agresti_coull - wilson);
    return (Estimate){mean, MAX(centre - half, 0), MIN(centre + half, 1), sample->count};
}

static int compare_doubles(const void *a, const void *b) { return COMPARE(*(const double *)a, *(const double *)b); }

/* The mean of the asks that `first_bits`, and then the generator, choose; NaN when they choose none. */
static double subset_mean(const double *differences, size_t count, uint64_t first_bits, uint64_t *state) {
    double sum = 0;
    uint64_t chosen = 0;
    uint64_t bits = first_bits;
    for (size_t i = 0; i < count; i++, bits >>= 1) {
        if (i && i % WORD_BITS == 0) bits = random_next(state);
        sum += (double)(bits & 1) * differences[i];
        chosen += bits & 1;
    }
    if (!chosen) return NAN;
    return fabs(sum) < NEGLIGIBLE ? 0 : sum / (double)chosen;
}

/* Flipping the signs of a subset of the asks lowers the total exactly when that subset's mean is above 0. So the means
 * of subsets give both the test and its interval (Hartigan, 1969), and the two cannot disagree. With few asks every
 * subset is taken. The empty one is the outcome that was seen, and counts against both sides. */
Difference difference_test(const double *differences, size_t count) {
    if (!count) return (Difference){{NAN, NAN, NAN, 0}, NAN};
    bool is_exact = count <= EXACT_ASKS_MAX;
    size_t draws = is_exact ? ((size_t)1 << count) - 1 : DRAWS;
    double *means = memory_zeroed(draws, sizeof *means);
    uint64_t state = 0;
    size_t at_most = 1;
    size_t at_least = 1;
    for (size_t i = 0; i < draws; i++) {
        do {
            means[i] = subset_mean(differences, count, is_exact ? i + 1 : random_next(&state), &state);
        } while (isnan(means[i]));
        at_most += means[i] <= 0;
        at_least += means[i] >= 0;
    }
    sort_items(means, draws, sizeof *means, compare_doubles);
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += differences[i];
    size_t tail = (size_t)((double)(draws + 1) * SIGNIFICANCE / 2 + NEGLIGIBLE);
    Difference difference = {{fabs(sum) < NEGLIGIBLE ? 0 : sum / (double)count, tail ? means[tail - 1] : -1,
                              tail ? means[draws - tail] : 1, count},
                             MIN(2 * (double)MIN(at_most, at_least) / (double)(draws + 1), 1)};
    free(means);
    return difference;
}
