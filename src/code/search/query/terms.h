/* A query's words as weighted terms, with the other forms that code may have them in. */
#ifndef CODE_QUERY_TERMS_H
#define CODE_QUERY_TERMS_H

#include "base/hash/int_map.h"
#include "terms/terms.h"

typedef struct {
    Term term;
    Str word;
    double weight;
    bool written; /* a word of the query, not one made by joining or shortening its words */
} QueryTerm;

typedef VEC(QueryTerm) QueryTerms;

/* Gathers distinct terms: one that comes again gains weight. Start with `arena` and `stemmer` set. */
typedef struct {
    Arena *arena;
    Stemmer *stemmer;
    IntMap numbers;
    QueryTerms terms;
} TermGatherer;

typedef enum { WITHOUT_FILLER, WITH_FILLER } Filler;

void query_terms_add(TermGatherer *gatherer, Str text, double weight, Filler filler);

#endif
