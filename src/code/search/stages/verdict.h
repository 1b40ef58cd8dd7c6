/* Says whether a ranking's best hits really answer the query, so that a miss is admitted and not padded. */
#ifndef CODE_VERDICT_H
#define CODE_VERDICT_H

#include "code/search/ranking.h"

/* Sets `match` and `advice`, and drops the hits when none has a word that was written. */
void verdict_judge(const Corpora *corpora, const Query *query, Ranking *ranking);

#endif
