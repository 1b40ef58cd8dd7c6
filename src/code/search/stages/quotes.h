/* Whether a query quotes a hit's text, as a pasted error message does. */
#ifndef CODE_QUOTES_H
#define CODE_QUOTES_H

#include "code/search/stages/search.h"

/* Reads the source of the likeliest hits, and adds what the query quotes of it to their evidence. */
void quotes_find(Search *search);

#endif
