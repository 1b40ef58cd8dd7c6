#include "code/search/stages/search.h"

#include "code/search/priors.h"

#define NEARLY_ZERO 1e-9

double search_prior_if_allowed(const Search *search, Node node) {
    if (options_exclude(search->options, node.corpus, node_path(node))) return 0;
    return prior_of_file(node.corpus, node.file, search->query->about_tests);
}

static void raise_best_scores(Search *search, Corpus *corpus) {
    for (Node file = {corpus, 0, 0}; file.file < corpus->files.count; file.file++) {
        const FileMatch *match = words_of_file(&search->words, file);
        /* A prior is never above 1, so it is worked out only for a file that might lead. */
        if (match->best_symbol <= search->best_symbol && match->score <= search->best_file) continue;
        double prior = search_prior_if_allowed(search, file);
        search->best_symbol = MAX(search->best_symbol, match->best_symbol * prior);
        search->best_file = MAX(search->best_file, match->score * prior);
    }
}

Search search_begin(const Corpora *corpora, const Query *query, const RankOptions *options) {
    Search search = {.arena = corpora->arena,
                     .corpora = corpora,
                     .query = query,
                     .options = options,
                     .words = words_score(corpora, query),
                     .best_symbol = NEARLY_ZERO,
                     .best_file = NEARLY_ZERO,
                     .files = ARENA_NEW(corpora->arena, FileEvidence *, corpora->count)};
    for (size_t i = 0; i < corpora->count; i++) {
        search.files[i] = ARENA_NEW(search.arena, FileEvidence, corpora->items[i]->files.count);
        raise_best_scores(&search, corpora->items[i]);
    }
    return search;
}
