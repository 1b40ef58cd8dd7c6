/* The first stage: the nodes that are worth scoring, each with its evidence. They are the places that the query points
 * at, the definitions that it names, and the best symbols of the files that best match its words. */
#ifndef CODE_CANDIDATES_H
#define CODE_CANDIDATES_H

#include "code/search/hit.h"
#include "code/search/stages/search.h"

/* Also sets the search's evidence about files. */
Hits candidates_gather(Search *search);

#endif
