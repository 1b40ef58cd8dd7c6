/* Which of a query's words a file and its symbols have, and where. */
#ifndef CODE_SEARCH_COVERAGE_H
#define CODE_SEARCH_COVERAGE_H

#include "code/search/hit.h"
#include "code/search/stages/words.h"

/* Each number is a sum over the query's terms of their worth, times what the comment says. */
typedef struct {
    TermSet anywhere, in_names;
    double mass;         /* the logarithm of its count, whatever the file's length */
    double owned;        /* the share of all the symbols with it that are in this file */
    double title_spread; /* for a term of the title, the share of this file's symbols that have it */
} FileWords;

/* Room that one file after another uses. Ready when zeroed. */
typedef struct {
    Occurrences occurrences;
    SymbolWords *symbols; /* after coverage_of_file, one for each of that file's */
    size_t room;
} CoverageRoom;

FileWords coverage_of_file(const WordScores *words, Node file, CoverageRoom *room);

NameWords coverage_of_name(const WordScores *words, Stemmer *stemmer, Str name);

#endif
