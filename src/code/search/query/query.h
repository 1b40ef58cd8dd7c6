/* Reads what a person typed or pasted, at any length, into its kinds of evidence. */
#ifndef CODE_QUERY_H
#define CODE_QUERY_H

#include "code/search/query/locations.h"
#include "code/search/query/names.h"
#include "code/search/query/terms.h"

typedef struct {
    Str text;
    QueryTerms terms;
    TermPairs pairs;
    Names names;
    Locations locations;
    IntMap phrases;   /* see phrases.h */
    double brevity;   /* 1 for a question, falling towards 0 for a page: a long text has most short names by chance */
    bool is_name;     /* the whole query is one name */
    bool is_short;    /* one line, such as a person or an agent types */
    bool is_keywords; /* a few words that are no sentence: "parse_header quoted boundary" */
    bool is_places;   /* nothing but `path:line`s and ranges */
    bool asks_to_add; /* so some of its words are not in the code yet */
    bool is_long;     /* a report or a pasted page, and no question */
    bool is_narrated; /* under a title a person tells of the matter, so any traceback is only a part of the story */
    bool about_tests;
    bool asks_for_tests; /* and does not merely mention them */
    bool about_documents;
} Query;

Query query_read(Arena *arena, Stemmer *stemmer, Str text);

#endif
