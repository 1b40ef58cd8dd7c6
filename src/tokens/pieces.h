/* The pieces that a text is cut into before it is merged into tokens, and the rules of that cutting: see split.h. */
#ifndef TOKENS_PIECES_H
#define TOKENS_PIECES_H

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

enum { PIECES_MAX = 1024 };

/* Piece i runs from bounds[i] to bounds[i + 1]. */
typedef struct {
    size_t count;
    size_t bounds[PIECES_MAX + 1];
} Pieces;

#endif
