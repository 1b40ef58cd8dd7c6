/* A file's n-gram filter: a bit for each run of 3 bytes and of 6 bytes in its text, with ASCII letters in either case.
 * If the bit of one run of a text is not set, the file does not hold that text.
 *
 * Runs of 3 serve short texts. Runs of 6 span the joints of a name, so they tell copy_process from a file that has only
 * copy_page and exit_process. For that name in Linux, runs of 4 alone would let sixty times as many bytes through.
 *
 * A filter is one or more columns of GRAM_ROWS bytes. A gram has the same row in every filter, whatever its width. */
#ifndef CODE_GRAMS_H
#define CODE_GRAMS_H

#include "base/str.h"

enum { GRAM_BYTES_MIN = 3, GRAM_ROWS = 512, GRAM_WIDTH_MAX = 1 << 14 };

/* A hash, which is a bit's number in the widest filter. Changing it needs a new EXTRACTOR_VERSION. */
typedef uint32_t Gram;

typedef VEC(Gram) Grams;

static inline uint8_t gram_bit(Gram gram) { return (uint8_t)(1 << gram % 8); }
static inline uint32_t gram_row(Gram gram) { return gram / 8 % GRAM_ROWS; }
/* `width` is a power of two. */
static inline uint32_t gram_column(Gram gram, uint32_t width) { return gram / 8 / GRAM_ROWS & (width - 1); }

/* Enough of a text's grams to rule out nearly all that the whole set would, the longer ones first. */
Grams grams_to_look_for(Arena *arena, Str text);

/* Its columns, one after another. Their number is a power of two, and at most about half of the bits are set. */
Str grams_filter(Arena *arena, Str text);
/* One that rules nothing out. */
Str grams_full_filter(Arena *arena);

#endif
