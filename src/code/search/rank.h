/* Ranks the symbols of one or more corpora for a query. Places that it points at come first, then the rest by score. */
#ifndef CODE_RANK_H
#define CODE_RANK_H

#include "code/search/options.h"
#include "code/search/ranking.h"

/* The result lives in the corpora's arena. */
Ranking rank_query(const Corpora *corpora, const Query *query, const RankOptions *options);

#endif
