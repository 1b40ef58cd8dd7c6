/* Finds the candidates that are several others joined into one, such as a library's single header. They often carry no
 * banner, and they have every word that their sources have. */
#ifndef CODE_SEARCH_COPIES_H
#define CODE_SEARCH_COPIES_H

#include "code/search/stages/search.h"

/* Marks them as generated. */
void copies_mark(Search *search);

#endif
