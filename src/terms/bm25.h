/* The parts of Okapi BM25. */
#ifndef TERMS_BM25_H
#define TERMS_BM25_H

#include <math.h>
#include <stddef.h>

/* How telling a term is that `matching` of `total` documents hold. Always above zero. */
static inline double bm25_rarity(size_t matching, size_t total) {
    return log(1 + ((double)total - (double)matching + 0.5) / ((double)matching + 0.5));
}

/* What to divide a count by in a document of this length; `b` from 0 (ignore length) to 1. */
static inline double bm25_length_norm(double length, double average, double b) { return 1 - b + b * length / average; }

/* From 0 towards 1 as the count grows; half at `k`. */
static inline double bm25_saturate(double count, double k) { return count / (count + k); }

#endif
