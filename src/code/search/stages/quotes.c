#include "code/search/stages/quotes.h"

#include "code/search/query/phrases.h"
#include "code/search/stages/shortlist.h"

/* In phrases, which are overlapping threes of words: a run of two is four words. */
enum { RUN_MIN = 2, RUN_FULL = 5 };

enum { HITS_READ = 30 };

#define SURE_ENOUGH_TO_SAY 0.5

typedef struct {
    size_t phrases;
    uint32_t line; /* that it starts on */
} Run;

/* The longest run of the query's words in the symbol's own lines. Counts all that they share in `*shared`. */
static Run longest_run(const Query *query, Node node, size_t *shared) {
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
            *shared += is_in_query;
            run.phrases = is_in_query ? run.phrases + 1 : 0;
            if (run.phrases == 1) run.line = line;
            if (run.phrases > longest.phrases) longest = run;
        }
    }
    return longest;
}

static void read_hit(const Query *query, Hit *hit) {
    size_t in_query = query->phrases.count;
    Run run = longest_run(query, hit->node, &hit->evidence.shared_phrases);
    hit->evidence.share_quoted = MIN(1, (double)hit->evidence.shared_phrases / (double)in_query);
    if (run.phrases < MIN(in_query, RUN_MIN)) return;

    /* A long run is a quotation; so is a short one that is most of the query. */
    hit->evidence.quoted = MIN(1, (double)run.phrases / (double)MIN(in_query + 1, RUN_FULL));
    if (hit->evidence.quoted >= SURE_ENOUGH_TO_SAY) hit->why = why_stronger(hit->why, WHY_QUOTE);
    if (!hit->line) hit->line = run.line;
}

/* Its file's rough score, less by as much as it has fewer of the words than the file's best symbol. */
static double promise_of(const Search *search, const Candidate *file, const Hit *hit) {
    double best = words_of_file(&search->words, file->node)->best_symbol;
    return best > 0 ? file->rough * hit->words.score / best : 0;
}

void quotes_find(Search *search) {
    if (!search->query->phrases.count) return;
    Shortlist best = {.limit = HITS_READ};
    for (size_t i = 0; i < search->candidates.count; i++) {
        const Candidate *file = &search->candidates.items[i];
        for (size_t j = 0; j < file->hits.count; j++)
            shortlist_offer(&best, file->hits.items[j].node, promise_of(search, file, &file->hits.items[j]));
    }
    shortlist_finish(&best);

    IntMap chosen = {0};
    for (size_t i = 0; i < best.list.count; i++) int_map_add(search->arena, &chosen, node_key(best.list.items[i].node));
    for (size_t i = 0; i < search->candidates.count; i++) {
        Hits *hits = &search->candidates.items[i].hits;
        for (size_t j = 0; j < hits->count; j++) {
            if (int_map_find(&chosen, node_key(hits->items[j].node)) != INT_MAP_NONE)
                read_hit(search->query, &hits->items[j]);
        }
    }
}
