#include "code/search/stages/verdict.h"

#include "base/text/utf8.h"
#include "code/search/weights.h"

enum { HITS_JUDGED = 5, WORDS_NAMED_MAX = 4, WORD_BYTES_MAX = 40, QUESTION_BYTES_MAX = 200 };

/* A word elsewhere in the hit's file counts half. */
static double matched_worth(const WordScores *words, Node node) {
    return (words_of_node(words, node).matched + words_of_file(words, node)->matched) / 2;
}

static bool has_direct_evidence(const Ranking *ranking) {
    for (size_t i = 0; i < MIN(ranking->hits.count, HITS_JUDGED); i++) {
        if (!hit_has_only_words(&ranking->hits.items[i])) return true;
    }
    return false;
}

static double best_matched_worth(const Ranking *ranking) {
    double best = 0;
    for (size_t i = 0; i < MIN(ranking->hits.count, HITS_JUDGED); i++)
        best = MAX(best, matched_worth(&ranking->words, ranking->hits.items[i].node));
    return best;
}

static bool has_enough_words(const Query *query, const WordScores *words, double matched) {
    /* A name's words are no answer unless the name itself is somewhere. */
    if (matched <= 0 || (query->is_name && words->unknown_words.count)) return false;
    return matched >= WEIGHTS.enough_share * words->written_worth || matched >= WEIGHTS.enough_words * words->rarest;
}

static bool has_no_files(const Corpora *corpora) {
    for (size_t i = 0; i < corpora->count; i++) {
        if (corpora->items[i]->files.count) return false;
    }
    return true;
}

static Str list_unknown_words(Arena *arena, const StrList *unknown) {
    Buf out = {0};
    buf_add_c(&out, "No file has:");
    for (size_t i = 0; i < MIN(unknown->count, WORDS_NAMED_MAX); i++)
        buf_format(&out, "%s %.*s", i ? "," : "", STR_ARG(utf8_truncate(unknown->items[i], WORD_BYTES_MAX)));
    buf_add_c(&out, unknown->count > WORDS_NAMED_MAX ? ", ..." : ".");
    return buf_finish(&out, arena);
}

static Str explain(const Corpora *corpora, const Query *query, const Ranking *ranking) {
    Str skipped = corpora_explain_skip(corpora, query->text);
    if (skipped.len) return skipped;
    if (has_no_files(corpora)) return S("There is no text file to search here.");
    if (query->is_name) {
        Str name = utf8_truncate(query->text, 2 * WORD_BYTES_MAX);
        return str_format(corpora->arena, "Nothing here is named %.*s.", STR_ARG(name));
    }
    if (ranking->words.unknown_words.count) return list_unknown_words(corpora->arena, &ranking->words.unknown_words);
    if (ranking->hits.count) return S("No one place has most of the query's words.");
    return S("Nothing here has the query's words.");
}

/* In a pasted page, a name or a place, a word that no file has is no news. */
static bool is_question(const Query *query) {
    return !query->is_name && !query->is_places && query->text.len <= QUESTION_BYTES_MAX;
}

void verdict_judge(const Corpora *corpora, const Query *query, Ranking *ranking) {
    double matched = best_matched_worth(ranking);
    if (has_direct_evidence(ranking) || has_enough_words(query, &ranking->words, matched)) {
        ranking->match = MATCH_GOOD;
        if (ranking->words.unknown_words.count && is_question(query))
            ranking->advice = explain(corpora, query, ranking);
        return;
    }
    if (matched <= 0) ranking->hits.count = 0;
    ranking->match = ranking->hits.count ? MATCH_WEAK : MATCH_NONE;
    ranking->advice = explain(corpora, query, ranking);
}
