/* Links among the candidates. A report often describes a caller, or reads like a test, while the fault is in what
 * those call. Names are matched as they are written: binding them would cost more than all the rest of a query. */
#ifndef CODE_SEARCH_TIES_H
#define CODE_SEARCH_TIES_H

#include "code/search/stages/search.h"

/* Sets each candidate's `ties`, and who calls its hits. Each is a sum of rough scores, as shares of the best. */
void ties_find(Search *search);

#endif
