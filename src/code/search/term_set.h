/* Some of a query's scored terms, by their positions. Empty when zeroed. */
#ifndef CODE_SEARCH_TERM_SET_H
#define CODE_SEARCH_TERM_SET_H

#include "code/corpus/matches.h"

enum { TERM_SET_WORD_BITS = 64, TERM_SET_WORDS = 2 };
_Static_assert(WEIGHED_TERMS_MAX <= TERM_SET_WORDS * TERM_SET_WORD_BITS, "a TermSet must hold any term");

typedef struct {
    uint64_t bits[TERM_SET_WORDS];
} TermSet;

static inline void term_set_add_if(TermSet *set, size_t term, bool condition) {
    set->bits[term / TERM_SET_WORD_BITS] |= (uint64_t)condition << term % TERM_SET_WORD_BITS;
}

static inline bool term_set_has(TermSet set, size_t term) {
    return set.bits[term / TERM_SET_WORD_BITS] >> term % TERM_SET_WORD_BITS & 1;
}

static inline TermSet terms_in_both(TermSet a, TermSet b) {
    return (TermSet){{a.bits[0] & b.bits[0], a.bits[1] & b.bits[1]}};
}

static inline TermSet terms_in_either(TermSet a, TermSet b) {
    return (TermSet){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1]}};
}

static inline TermSet terms_without(TermSet a, TermSet b) {
    return (TermSet){{a.bits[0] & ~b.bits[0], a.bits[1] & ~b.bits[1]}};
}

/* Takes the first term out of the set. False when there is none. */
static inline bool term_set_next(TermSet *set, size_t *term) {
    size_t word = set->bits[0] ? 0 : 1;
    if (!set->bits[word]) return false;
    *term = word * TERM_SET_WORD_BITS + (size_t)__builtin_ctzll(set->bits[word]);
    set->bits[word] &= set->bits[word] - 1;
    return true;
}

#endif
