#include "code/search/scores.h"

#include "code/search/weights.h"
#include "terms/bm25.h"

/* Of a long query's words only the most telling are scored: the rest cost time and add noise. */
enum { TERMS_SCORED_MAX = 100 };

typedef struct {
    const QueryTerm *term;
    PostingList in_text;
    PostingList in_path;
    double rarity;
    double file_rarity;
} Lookup;

typedef struct {
    Repo *repo;
    Scores *scores;
    size_t symbol_count;
    double in_name;
    double file_length;          /* on average */
    double norms[UINT8_MAX + 1]; /* by a posting's size */
} Scorer;

static Scorer scorer_new(Repo *repo, Scores *scores) {
    Scorer scorer = {.repo = repo, .scores = scores};
    size_t terms = 1;
    for (size_t i = 0; i < repo->files.count; i++) {
        scorer.symbol_count += repo->files.items[i].symbols;
        terms += repo->files.items[i].terms;
    }
    scorer.file_length = (double)terms / (double)MAX(repo->files.count, 1);
    double symbol_length = (double)terms / (double)MAX(scorer.symbol_count, 1);
    for (size_t size = 0; size < COUNT_OF(scorer.norms); size++) {
        scorer.norms[size] = bm25_length_norm(posting_length((uint8_t)size), symbol_length, WEIGHTS.symbol_b);
    }
    return scorer;
}

static Lookup look_up(const Scorer *scorer, const QueryTerm *term) {
    Repo *repo = scorer->repo;
    Lookup lookup = {term, repo_postings(repo, key_of_word(term->term)),
                     repo_postings(repo, key_of_path_word(term->term)), 0, 0};
    size_t symbols = 0;
    for (size_t i = 0; i < lookup.in_text.count; i++) {
        Reader in = {.rest = lookup.in_text.items[i].postings};
        for (Posting posting = {0}; posting_next(&in, &posting);) symbols++;
    }
    lookup.rarity = bm25_rarity(MAX(symbols, 1), MAX(scorer->symbol_count, symbols));
    lookup.file_rarity = bm25_rarity(lookup.in_text.count, repo->files.count);
    return lookup;
}

static int most_telling_first(const void *left, const void *right) {
    const Lookup *a = left;
    const Lookup *b = right;
    int order = COMPARE(b->term->weight * b->rarity, a->term->weight * a->rarity);
    return order ? order : COMPARE(a->term, b->term);
}

static void score_text(const Scorer *scorer, const Lookup *lookup, FilePostings in_file) {
    const FileRow *row = &scorer->repo->files.items[in_file.file];
    FileScore *file = &scorer->scores->files[in_file.file];
    if (!file->symbols) file->symbols = ARENA_NEW(scorer->repo->arena, SymbolScore, row->symbols);
    double worth = lookup->term->weight * lookup->rarity;
    float matched = lookup->term->written ? (float)worth : 0;
    double in_all = 0;
    bool in_a_name = false;
    Reader in = {.rest = in_file.postings};
    for (Posting posting = {0}; posting_next(&in, &posting) && posting.symbol < row->symbols;) {
        double in_lines = posting.body + WEIGHTS.in_doc * posting.doc;
        double count = in_lines / scorer->norms[posting.size] + scorer->in_name * posting.in_name +
                       WEIGHTS.in_heading * posting.in_heading;
        SymbolScore *symbol = &file->symbols[posting.symbol];
        symbol->score += (float)(worth * bm25_saturate(count, WEIGHTS.symbol_k));
        symbol->matched += matched;
        file->best_symbol = MAX(file->best_symbol, symbol->score);
        in_all += in_lines + posting.in_heading;
        in_a_name |= posting.in_name;
    }
    double count =
        in_all / bm25_length_norm(row->terms, scorer->file_length, WEIGHTS.file_b) + WEIGHTS.file_in_name * in_a_name;
    file->score += (float)(lookup->term->weight * lookup->file_rarity * bm25_saturate(count, WEIGHTS.file_k));
    file->matched += matched;
}

static void score_paths(const Scorer *scorer, const Lookup *lookup, double whole) {
    /* A word in every path, such as the project's name, tells nothing. */
    size_t files = scorer->repo->files.count;
    double telling = bm25_rarity(lookup->in_path.count, files) / bm25_rarity(1, files);
    for (size_t i = 0; i < lookup->in_path.count; i++) {
        Reader in = {.rest = lookup->in_path.items[i].postings};
        Posting posting = {0};
        posting_next(&in, &posting);
        scorer->scores->files[lookup->in_path.items[i].file].path +=
            (float)(lookup->term->weight * telling * (posting.in_name ? 1 : WEIGHTS.in_directory) / whole);
    }
}

/* People call a project by its name, which its own code may never use. */
static bool is_in_root_path(Repo *repo, Term term) {
    for (Terms terms = terms_of(repo->stemmer, repo->root); terms_next(&terms);) {
        if (terms.term == term) return true;
    }
    return false;
}

Scores scores_compute(Repo *repo, const Query *query) {
    Scores scores = {.files = ARENA_NEW(repo->arena, FileScore, repo->files.count)};
    Scorer scorer = scorer_new(repo, &scores);
    scorer.in_name = 1 + (WEIGHTS.in_name - 1) * query->brevity;
    scores.rarest = bm25_rarity(1, MAX(scorer.symbol_count, 1));
    VEC(Lookup) lookups = {0};
    double written_weight = 0;
    for (size_t i = 0; i < query->terms.count; i++) {
        const QueryTerm *term = &query->terms.items[i];
        Lookup lookup = look_up(&scorer, term);
        bool known = lookup.in_text.count || lookup.in_path.count;
        if (known) vec_push(repo->arena, &lookups, lookup);
        if (!term->written || (!known && is_in_root_path(repo, term->term))) continue;
        if (!known) vec_push(repo->arena, &scores.unknown_words, term->word);
        scores.written_worth += term->weight * lookup.rarity * (known ? 1 : WEIGHTS.unknown_word);
        written_weight += term->weight;
    }
    vec_sort(&lookups, most_telling_first);
    for (size_t i = 0; i < MIN(lookups.count, TERMS_SCORED_MAX); i++) {
        const Lookup *lookup = &lookups.items[i];
        int_map_add(repo->arena, &scores.terms, lookup->term->term);
        vec_push(repo->arena, &scores.worths, lookup->term->weight * lookup->rarity);
        for (size_t j = 0; j < lookup->in_text.count; j++) score_text(&scorer, lookup, lookup->in_text.items[j]);
        score_paths(&scorer, lookup, sqrt(MAX(written_weight, 1)));
    }
    return scores;
}
