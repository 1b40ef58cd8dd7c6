/* A query's words as weighted terms, with the other forms that code may have them in. */
#ifndef CODE_QUERY_TERMS_H
#define CODE_QUERY_TERMS_H

#include "base/hash/int_map.h"
#include "terms/terms.h"

typedef struct {
    Term term;
    Str word;
    double weight;
    bool written;     /* a word of the query, not one that was made from its words or only says how it is asked */
    bool only_asks;   /* such as "calls" or "defined" */
    bool is_compound; /* a whole identifier of several words */
    bool in_title;    /* a query with no title is all title */
    bool in_prose;    /* outside any block of code or output */
} QueryTerm;

typedef VEC(QueryTerm) QueryTerms;

/* Two words that follow each other, but for filler. */
typedef struct {
    Term first, second;
} TermPair;

typedef VEC(TermPair) TermPairs;

/* Gathers distinct terms: one that comes again gains weight. Start with `arena` and `stemmer` set. */
typedef struct {
    Arena *arena;
    Stemmer *stemmer;
    IntMap numbers;
    QueryTerms terms;
    IntMap pair_keys;
    TermPairs pairs;
    size_t varied_words;
} TermGatherer;

typedef struct {
    Str text;
    double weight;
    bool is_title;
    bool is_prose;
    bool keeps_filler;
} QueryPart;

void query_terms_add(TermGatherer *gatherer, const QueryPart *part);

#endif
