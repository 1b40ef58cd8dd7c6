/* Says whether a ranking's best hits really answer the query, so that a miss is admitted and not padded. */
#ifndef CODE_VERDICT_H
#define CODE_VERDICT_H

#include "code/search/ranking.h"
#include "code/search/stages/search.h"

/* Sets `match` and `advice`, and drops the hits when none has a word that was written. `seems_absent` is what
 * the fitted model says. */
void verdict_judge(const Search *search, bool seems_absent, Ranking *ranking);

#endif
