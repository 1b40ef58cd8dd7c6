/* Reads what a person typed or pasted, at any length, into its kinds of evidence. */
#ifndef CODE_QUERY_H
#define CODE_QUERY_H

#include "code/search/query/locations.h"

typedef struct {
    Term term;
    Str word;
    double weight;
    bool written; /* a word of the query, not one made by joining or shortening its words */
} QueryTerm;

/* Something written the way code is: `rotate_token`, `QuerySet.filter`, `send()`. */
typedef struct {
    Str qualifier; /* "a.b" of "a.b.c", with "::" and the like as dots; or "" */
    Str name;
    double strength; /* how surely it is meant as a name, up to 1 */
} Name;

typedef struct {
    Str text;
    VEC(QueryTerm) terms;
    VEC(Name) names;
    Locations locations;
    IntMap phrases;   /* see Phrases */
    double brevity;   /* 1 for a question, falling towards 0 for a page: a long text has most short names by chance */
    bool is_name;     /* the whole query is one name */
    bool is_short;    /* one line, such as a person or an agent types */
    bool is_keywords; /* a few words that are no sentence: "parse_header quoted boundary" */
    bool is_places;   /* nothing but `path:line`s and ranges */
    bool asks_to_add; /* so some of its words are not in the code yet */
    bool about_tests;
} Query;

Query query_read(Arena *arena, Stemmer *stemmer, Str text);

/* Splits "a::b.c()" into a Name. */
Name query_split_name(Arena *arena, Str text);

/* The words of a text as overlapping threes. A run of them that the query has too is a quotation of that text. */
typedef struct {
    Str rest;
    uint64_t words[3];
    size_t count;
} Phrases;

bool phrases_next(Phrases *phrases, uint64_t *key);

#endif
