#include "code/search/stages/quotes.h"

#include "code/search/query/phrases.h"

/* In phrases, which are overlapping threes of words: a run of two is four words. */
enum { RUN_MIN = 2, RUN_FULL = 5 };

#define SURE_ENOUGH_TO_SAY 0.5

typedef struct {
    size_t phrases;
    uint32_t line; /* that it starts on */
} Run;

/* The longest run of the query's words in the symbol's own lines. */
static Run longest_run(const Query *query, Node node) {
    const Symbol *symbol = node_symbol(node);
    const Source *source = node_source(node);
    const uint32_t *owners = corpus_line_owners(node.corpus, node.file);
    Phrases phrases = {0};
    Run run = {0};
    Run longest = {0};
    for (uint32_t line = symbol->first_line; line <= symbol->end_line; line++) {
        if (owners[line] != node.index) continue;
        phrases.rest = source->lines[line];
        for (uint64_t key; phrases_next(&phrases, &key);) {
            bool is_in_query = int_map_find(&query->phrases, key) != INT_MAP_NONE;
            run.phrases = is_in_query ? run.phrases + 1 : 0;
            if (run.phrases == 1) run.line = line;
            if (run.phrases > longest.phrases) longest = run;
        }
    }
    return longest;
}

bool quotes_find(const Query *query, Hit *hit) {
    size_t in_query = query->phrases.count;
    if (!in_query) return false;
    Run run = longest_run(query, hit->node);
    if (run.phrases < MIN(in_query, RUN_MIN)) return false;

    /* A long run is a quotation; so is a short one that is most of the query. */
    hit->evidence.quoted = MIN(1, (double)run.phrases / (double)MIN(in_query + 1, RUN_FULL));
    if (hit->evidence.quoted >= SURE_ENOUGH_TO_SAY) hit->why = why_stronger(hit->why, WHY_QUOTE);
    if (!hit->line) hit->line = run.line;
    return true;
}
