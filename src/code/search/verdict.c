#include "code/search/verdict.h"

#include "base/text/utf8.h"
#include "code/search/weights.h"

enum { HITS_JUDGED = 5, WORDS_NAMED_MAX = 4, WORD_BYTES_MAX = 40, QUESTION_BYTES_MAX = 200 };

/* A word elsewhere in the hit's file counts half. */
static double matched_worth(const Scores *scores, Node node) {
    const SymbolScore *symbols = scores_of_symbols(scores, node.file);
    return symbols ? (symbols[node.index].matched + scores->files[node.file].matched) / 2 : 0;
}

static bool has_direct_evidence(const Ranking *ranking) {
    for (size_t i = 0; i < MIN(ranking->hits.count, HITS_JUDGED); i++) {
        if (ranking->hits.items[i].why > WHY_TEXT) return true;
    }
    return false;
}

static double best_matched_worth(const Ranking *ranking) {
    double best = 0;
    for (size_t i = 0; i < MIN(ranking->hits.count, HITS_JUDGED); i++)
        best = MAX(best, matched_worth(&ranking->scores, ranking->hits.items[i].node));
    return best;
}

static Str explain(Repo *repo, const Query *query, const Ranking *ranking) {
    const StrList *unknown = &ranking->scores.unknown_words;
    Buf out = {0};
    Str skipped = repo_explain_skip(repo, query->text);
    if (skipped.len) {
        buf_add(&out, skipped);
    } else if (!repo->files.count) {
        buf_add_c(&out, "There is no text file to search here.");
    } else if (query->is_name) {
        buf_format(&out, "Nothing here is named %.*s.", STR_ARG(utf8_truncate(query->text, 2 * WORD_BYTES_MAX)));
    } else if (unknown->count) {
        buf_add_c(&out, "No file has:");
        for (size_t i = 0; i < MIN(unknown->count, WORDS_NAMED_MAX); i++) {
            buf_format(&out, "%s %.*s", i ? "," : "", STR_ARG(utf8_truncate(unknown->items[i], WORD_BYTES_MAX)));
        }
        buf_add_c(&out, unknown->count > WORDS_NAMED_MAX ? ", ..." : ".");
    } else {
        buf_add_c(&out, ranking->hits.count ? "No one place has most of the query's words."
                                            : "Nothing here has the query's words.");
    }
    return buf_finish(&out, repo->arena);
}

void verdict_judge(Repo *repo, const Query *query, Ranking *ranking) {
    const Scores *scores = &ranking->scores;
    double matched = best_matched_worth(ranking);
    bool enough =
        matched >= WEIGHTS.enough_share * scores->written_worth || matched >= WEIGHTS.enough_words * scores->rarest;
    enough &= matched > 0;
    /* A name's words are no answer unless the name itself is somewhere. */
    if (query->is_name && scores->unknown_words.count) enough = false;
    if (has_direct_evidence(ranking) || (enough && ranking->hits.count)) {
        ranking->match = MATCH_GOOD;
        if (scores->unknown_words.count && !query->is_name && !query->is_places &&
            query->text.len <= QUESTION_BYTES_MAX)
            ranking->advice = explain(repo, query, ranking);
        return;
    }
    if (matched <= 0) ranking->hits.count = 0;
    ranking->match = ranking->hits.count ? MATCH_WEAK : MATCH_NONE;
    ranking->advice = explain(repo, query, ranking);
}
