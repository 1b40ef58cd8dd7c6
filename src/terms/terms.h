/* Turns words into terms: numbers that are equal for words which differ only in case, accents or English inflection. */
#ifndef TERMS_TERMS_H
#define TERMS_TERMS_H

#include "base/str.h"

/* The low TERM_BITS bits of a hash of the stem. */
typedef uint64_t Term;
enum { TERM_BITS = 42 };
#define TERM_MASK ((UINT64_C(1) << TERM_BITS) - 1)

/* Remembers recent words, since stemming costs far more than a lookup. For one thread. */
typedef struct Stemmer Stemmer;

typedef enum { STEMMER_FOR_QUERY = 10, STEMMER_FOR_CORPUS = 16 } StemmerSize;

Stemmer *stemmer_new(StemmerSize size);
void stemmer_free(Stemmer *stemmer);

/* Underscores are dropped, so that `query_set`, `QuerySet` and "queryset" are one term. */
Term stemmer_term(Stemmer *stemmer, Str word);

/* Yields the terms of a text in order: each identifier's words, then the identifier itself if it has several. */
typedef struct {
    Stemmer *stemmer;
    Str rest;
    Str identifier;
    Str unsplit;
    size_t parts;
    Term term;     /* after terms_next: the term, */
    Str word;      /* the text that it stands for, */
    bool compound; /* and whether that is a whole identifier of several words */
} Terms;

static inline Terms terms_of(Stemmer *stemmer, Str text) { return (Terms){.stemmer = stemmer, .rest = text}; }
/* The same for one result of words_next_identifier. */
static inline Terms terms_of_identifier(Stemmer *stemmer, Str identifier) {
    return (Terms){.stemmer = stemmer, .identifier = identifier, .unsplit = identifier};
}
bool terms_next(Terms *terms);

#endif
