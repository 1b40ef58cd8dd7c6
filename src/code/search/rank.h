/* Ranks the symbols of one or more corpora for a query. What it asks for outright comes first, then the rest by how
 * likely they are. */
#ifndef CODE_RANK_H
#define CODE_RANK_H

#include "code/search/options.h"
#include "code/search/ranking.h"
#include "code/search/stages/search.h"

/* The result lives in the corpora's arena. */
Ranking rank_query(const Corpora *corpora, const Query *query, const RankOptions *options);

/* Its first half, for a fit: the candidates with their features. */
Search rank_measure(const Corpora *corpora, const Query *query, const RankOptions *options);

#endif
