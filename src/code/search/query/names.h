/* What a query has that is written the way code is: `rotate_token`, `QuerySet.filter`, `send()`. */
#ifndef CODE_QUERY_NAMES_H
#define CODE_QUERY_NAMES_H

#include "base/hash/map.h"

typedef struct {
    Str qualifier; /* "a.b" of "a.b.c", with "::" and the like as dots; or "" */
    Str name;
    double strength; /* how surely it is meant as a name, up to 1 */
    bool in_prose;   /* as for a QueryTerm */
} Name;

typedef VEC(Name) Names;

/* Splits "a::b.c()" into a Name. */
Name name_split(Arena *arena, Str text);
/* The name, without backticks or "()", if that is all of the text; else "". */
Str name_if_whole(Str text);

/* Gathers distinct names. Start with `arena` set. */
typedef struct {
    Arena *arena;
    Map seen;
    Names names;
} NameGatherer;

void names_add(NameGatherer *gatherer, Str written, double strength);
/* Adds those in a text, each with `scale` times the strength that its spelling gives it. */
void names_add_from(NameGatherer *gatherer, Str text, double scale);

#endif
