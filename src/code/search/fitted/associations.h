/* Words of doc comments, and the words that the documented names have in their place. training/associations.py makes
 * the table. */
#ifndef CODE_FITTED_ASSOCIATIONS_H
#define CODE_FITTED_ASSOCIATIONS_H

#include <stddef.h>

enum { ASSOCIATED_WORD_BYTES = 16 };

typedef struct {
    char prose[ASSOCIATED_WORD_BYTES];
    char code[ASSOCIATED_WORD_BYTES];
    float strength;
} Association;

/* Sorted by `prose`. */
extern const Association ASSOCIATIONS[];
extern const size_t ASSOCIATION_COUNT;

#endif
