/* Brings tables, types, styles and keys into a ranking. The models know only the windows that hold them, so an entry is
 * a hit only when the query names it. */
#ifndef CODE_SEARCH_ENTRY_HITS_H
#define CODE_SEARCH_ENTRY_HITS_H

#include "code/search/ranking.h"
#include "code/search/stages/search.h"

/* An entry leads when the query is its name, alone or with a word such as "table". Otherwise a window gives its place
 * to a table or type in it that is a word of a short query. */
void entry_hits_add(const Search *search, Ranking *ranking);

#endif
