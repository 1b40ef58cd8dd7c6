/* Whether a query quotes a hit's text, as a pasted error message does. */
#ifndef CODE_QUOTES_H
#define CODE_QUOTES_H

#include "code/search/hit.h"
#include "code/search/query/query.h"

/* Reads the hit's source. If the query quotes it, adds that to its evidence and returns true. */
bool quotes_find(const Query *query, Hit *hit);

#endif
