#include "code/search/rank.h"

#include "code/search/stages/candidates.h"
#include "code/search/stages/copies.h"
#include "code/search/stages/inputs.h"
#include "code/search/stages/past.h"
#include "code/search/stages/quotes.h"
#include "code/search/stages/select.h"
#include "code/search/stages/ties.h"

Search rank_measure(const Corpora *corpora, const Query *query, const RankOptions *options) {
    Search search = {corpora->arena, corpora, query, options, .words = words_score(corpora, query)};
    candidates_gather(&search);
    copies_mark(&search);
    quotes_find(&search);
    ties_find(&search);
    past_read(&search);
    inputs_measure(&search);
    return search;
}

Ranking rank_query(const Corpora *corpora, const Query *query, const RankOptions *options) {
    Search search = rank_measure(corpora, query, options);
    Scored scored = score_candidates(&search);
    return select_hits(&search, &scored);
}
