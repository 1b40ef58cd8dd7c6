/* For a pattern that has no plain text to look for: a short row of character classes that every match has, such as four
 * capitals and a digit in "[A-Z]{5}\d". Vector instructions find it in ASCII text several times sooner than PCRE2 does,
 * which tries each place in turn. */
#ifndef CODE_GREP_CLASS_SIEVE_H
#define CODE_GREP_CLASS_SIEVE_H

#include "os/byte_set.h"

enum { CLASS_SIEVE_LENGTH_MAX = 8 };

typedef struct {
    size_t length; /* 0 when there is no row that is rare enough */
    ByteSet classes[CLASS_SIEVE_LENGTH_MAX];
    size_t rarest;    /* the position of the one to try first */
    bool opens_match; /* so none starts before the row does */
} ClassSieve;

/* For matches within one line. `expression` must compile. */
ClassSieve class_sieve_of(Arena *arena, Str expression, bool ignores_case);

/* Where the row next starts in an ASCII text, from `from` on; or STR_NONE. */
size_t class_sieve_find(const ClassSieve *sieve, Str text, size_t from);

#endif
