/* Cuts text into the pieces that a tokenizer's pattern would match. No token crosses two pieces.
 *
 * Each family of patterns is written out as a scanner: a regular expression library is slower, and knows another
 * version of Unicode than tiktoken does. */
#ifndef TOKENS_SPLIT_H
#define TOKENS_SPLIT_H

#include "base/str.h"

typedef enum {
    SPLIT_O200K,  /* words break where lower case turns to upper */
    SPLIT_CL100K, /* a word is a run of letters after any one other character */
    SPLIT_GPT2,   /* a word is a run of letters after a space */
} SplitFamily;

typedef struct {
    size_t digits_max; /* in one piece */
    SplitFamily family;
    bool contractions;   /* SPLIT_O200K: 's and its kin stay with their word */
    bool marks_in_words; /* SPLIT_CL100K: combining marks count as letters */
    bool whole_tail;     /* SPLIT_CL100K: white space at the end of the text is one piece */
    bool digits_apart;   /* SPLIT_GPT2: the text is cut round every digit first */
} SplitRules;

/* The length of the white space that `text` starts with, and ends with. */
size_t split_leading_space(Str text);
size_t split_trailing_space(Str text);

/* The first place at or after `from` where `text` can be cut without changing its pieces, under any rules; or its end.
 */
size_t split_seam(Str text, size_t from);

enum { PIECES_MAX = 1024 };

/* Piece i runs from bounds[i] to bounds[i + 1]. */
typedef struct {
    size_t count;
    size_t bounds[PIECES_MAX + 1];
} Pieces;

/* Finds the first pieces of `text`: at least one, unless it is empty. */
void split_pieces(const SplitRules *rules, Str text, Pieces *out);
/* The same, with no vector instructions. */
void split_pieces_portably(const SplitRules *rules, Str text, Pieces *out);

#endif
