#include "code/search/rank.h"

#include "code/search/stages/candidates.h"
#include "code/search/stages/features.h"
#include "code/search/stages/quotes.h"
#include "code/search/stages/score.h"
#include "code/search/stages/select.h"

/* Looking for quotations reads a hit's source, so it is done only for this many leaders. */
enum { QUOTE_CHECKS = 30 };

static void measure_and_score(const Search *search, Hit *hit) {
    features_measure(search, hit);
    hit->score = score_of(hit);
}

Ranking rank_query(const Corpora *corpora, const Query *query, const RankOptions *options) {
    Search search = search_begin(corpora, query, options);
    Hits hits = candidates_gather(&search);

    for (size_t i = 0; i < hits.count; i++) measure_and_score(&search, &hits.items[i]);
    score_sort(&hits);

    for (size_t i = 0; i < MIN(hits.count, QUOTE_CHECKS); i++) {
        if (quotes_find(query, &hits.items[i])) measure_and_score(&search, &hits.items[i]);
    }
    score_sort(&hits);

    return select_hits(&search, hits);
}
