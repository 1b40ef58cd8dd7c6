/* Chooses the files that are worth scoring, and their symbols: the places that the query points at, the definitions
 * that it names, and what best matches its words. A rough score decides, which needs no file to be read. */
#ifndef CODE_CANDIDATES_H
#define CODE_CANDIDATES_H

#include "code/search/stages/search.h"

/* Sets the search's `candidates` and `tests`. */
void candidates_gather(Search *search);

#endif
