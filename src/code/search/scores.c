#include "code/search/scores.h"

#include "code/search/weights.h"
#include "os/parallel.h"
#include "terms/bm25.h"

/* Of a long query's words only the most telling are scored: the rest cost time and add noise. */
enum { TERMS_SCORED_MAX = 100 };
/* A thread is started for each FOUND_PER_THREAD, and takes files by the batch. */
enum { FOUND_PER_THREAD = 20000, BATCH_FILES = 512 };

typedef struct {
    const QueryTerm *term;
    Scan in_text;
    Scan in_path;
    size_t texts; /* the files of each */
    size_t paths;
    double rarity;
    double file_rarity;
    size_t position; /* in the query */
} Lookup;

/* One word's postings in one file. A file's are chained, so that it is scored in one go: a score for every symbol that
 * has a common word would be tens of megabytes in a large repository. */
typedef struct {
    const char *postings;
    uint32_t len : 25;
    uint32_t lookup : 7;
    uint32_t next; /* 0 after the last */
} Found;

struct Scorer {
    Repo *repo;
    FileScore *files;
    VEC(Lookup) lookups;
    Found *found;
    IntMap kept_files; /* those whose symbols' scores were asked for */
    VEC(SymbolScore *) kept;
    double in_lines[UINT8_MAX + 1]; /* by a posting's counts: what a symbol's length scales, */
    double in_head[UINT8_MAX + 1];  /* and what it does not */
    double file_length;             /* on average */
    double shrinks[UINT8_MAX + 1];  /* by a symbol's size: one over its length's norm */
};

static Scorer *scorer_new(Repo *repo, const Query *query) {
    Scorer *scorer = ARENA_NEW(repo->arena, Scorer, 1);
    scorer->repo = repo;
    scorer->files = ARENA_NEW(repo->arena, FileScore, repo->files.count);
    double in_name = 1 + (WEIGHTS.in_name - 1) * query->brevity;
    double terms = (double)(repo->view->terms + 1);
    scorer->file_length = terms / (double)MAX(repo->files.count, 1);
    double symbol_length = terms / (double)MAX(repo->view->symbols, 1);
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        unsigned in_doc = (byte & COUNTS_DOC) / COUNTS_DOC_ONE;
        scorer->in_lines[byte] = (byte & COUNTS_BODY) + WEIGHTS.in_doc * in_doc;
        scorer->in_head[byte] = (byte & COUNTS_NAME ? in_name : 0) + (byte & COUNTS_HEADING ? WEIGHTS.in_heading : 0);
        scorer->shrinks[byte] =
            1 / bm25_length_norm(keys_length_of_size((uint8_t)byte), symbol_length, WEIGHTS.symbol_b);
    }
    return scorer;
}

static Lookup look_up(Repo *repo, const QueryTerm *term) {
    Lookup lookup = {term, repo_scan(repo, key_of_word(term->term)),
                     .in_path = repo_scan(repo, key_of_path_word(term->term))};
    size_t symbols = 0;
    for (Scan scan = lookup.in_text; scan_next(&scan); lookup.texts++) symbols += postings_count(scan.entry.postings);
    for (Scan scan = lookup.in_path; scan_next(&scan);) lookup.paths++;
    lookup.rarity = bm25_rarity(MAX(symbols, 1), MAX(repo->view->symbols, symbols));
    lookup.file_rarity = bm25_rarity(lookup.texts, repo->files.count);
    return lookup;
}

static int most_telling_first(const void *left, const void *right) {
    const Lookup *a = left;
    const Lookup *b = right;
    int order = COMPARE(b->term->weight * b->rarity, a->term->weight * a->rarity);
    return order ? order : COMPARE(a->position, b->position);
}

/* Each file's chain ends up in the order of the lookups. Returns the number of links. */
static size_t chain_by_file(Scorer *scorer) {
    size_t total = 1;
    for (size_t i = 0; i < scorer->lookups.count; i++) total += scorer->lookups.items[i].texts;
    scorer->found = ARENA_NEW(scorer->repo->arena, Found, total);
    uint32_t used = 0;
    for (size_t i = scorer->lookups.count; i-- > 0;) {
        for (Scan scan = scorer->lookups.items[i].in_text; scan_next(&scan);) {
            uint32_t *first = &scorer->files[scan.file].first_found;
            Str postings = scan.entry.postings;
            scorer->found[++used] = (Found){postings.data, postings.len & 0x1FFFFFF, i & 0x7F, *first};
            *first = used;
        }
    }
    return used;
}

static void score_word(const Scorer *scorer, const Found *found, const FileRow *row, SymbolScore *symbols,
                       FileScore *file) {
    const Lookup *lookup = &scorer->lookups.items[found->lookup];
    double worth = lookup->term->weight * lookup->rarity;
    float matched = lookup->term->written ? (float)worth : 0;
    float best = file->best_symbol;
    double in_all = 0;
    bool in_a_name = false;
    Reader in = {.rest = {found->postings, found->len}};
    for (Posting posting = {0}; posting_next(&in, &posting) && posting.symbol < file_symbols(row);) {
        double in_lines = scorer->in_lines[posting.counts];
        double count =
            in_lines * scorer->shrinks[(uint8_t)row->sizes.data[posting.symbol]] + scorer->in_head[posting.counts];
        SymbolScore *symbol = &symbols[posting.symbol];
        symbol->score += (float)(worth * bm25_saturate(count, WEIGHTS.symbol_k));
        symbol->matched += matched;
        best = MAX(best, symbol->score);
        in_all += in_lines + (posting.counts >= COUNTS_HEADING);
        in_a_name |= (posting.counts & COUNTS_NAME) != 0;
    }
    double count =
        in_all / bm25_length_norm(row->terms, scorer->file_length, WEIGHTS.file_b) + WEIGHTS.file_in_name * in_a_name;
    file->best_symbol = best;
    file->score += (float)(lookup->term->weight * lookup->file_rarity * bm25_saturate(count, WEIGHTS.file_k));
    file->matched += matched;
}

/* Adds to `symbols` and `out`. */
static void score_text(const Scorer *scorer, FileIndex file, SymbolScore *symbols, FileScore *out) {
    for (uint32_t at = scorer->files[file].first_found; at; at = scorer->found[at].next)
        score_word(scorer, &scorer->found[at], &scorer->repo->files.items[file], symbols, out);
}

static void score_batch(void *context, size_t batch) {
    const Scorer *scorer = context;
    Buf scratch = {0};
    size_t end = MIN((batch + 1) * BATCH_FILES, scorer->repo->files.count);
    for (FileIndex file = (FileIndex)(batch * BATCH_FILES); file < end; file++) {
        if (!scorer->files[file].first_found) continue;
        size_t bytes = repo_symbol_count(scorer->repo, file) * sizeof(SymbolScore);
        score_text(scorer, file, memset(buf_reserve(&scratch, bytes), 0, bytes), &scorer->files[file]);
    }
    buf_free(&scratch);
}

const SymbolScore *scores_of_symbols(const Scores *scores, FileIndex file) {
    Scorer *scorer = scores->scorer;
    Arena *arena = scorer->repo->arena;
    if (!scores->files[file].first_found) return NULL;
    size_t number = int_map_number(arena, &scorer->kept_files, file);
    if (number == scorer->kept.count) {
        vec_push(arena, &scorer->kept, ARENA_NEW(arena, SymbolScore, repo_symbol_count(scorer->repo, file)));
        score_text(scorer, file, scorer->kept.items[number], &(FileScore){0});
    }
    return scorer->kept.items[number];
}

static void score_paths(const Scorer *scorer, const Lookup *lookup, double whole) {
    /* A word in every path, such as the project's name, tells nothing. */
    size_t files = scorer->repo->files.count;
    double telling = bm25_rarity(lookup->paths, files) / bm25_rarity(1, files);
    for (Scan scan = lookup->in_path; scan_next(&scan);) {
        Reader in = {.rest = scan.entry.postings};
        Posting posting = {0};
        posting_next(&in, &posting);
        scorer->files[scan.file].path +=
            (float)(lookup->term->weight * telling * (posting.counts & COUNTS_NAME ? 1 : WEIGHTS.in_directory) / whole);
    }
}

/* People call a project by its name, which its own code may never use. */
static bool is_in_root_path(Repo *repo, Term term) {
    for (Terms terms = terms_of(repo->stemmer, repo->root); terms_next(&terms);) {
        if (terms.term == term) return true;
    }
    return false;
}

/* The words of the names that no file has. */
static IntMap words_of_new_names(Repo *repo, const Query *query) {
    IntMap words = {0};
    for (size_t i = 0; i < query->names.count; i++) {
        Str name = query->names.items[i].name;
        if (repo_count_files(repo, key_of_word(stemmer_term(repo->stemmer, name)))) continue;
        for (Terms terms = terms_of(repo->stemmer, name); terms_next(&terms);)
            int_map_add(repo->arena, &words, terms.term);
    }
    return words;
}

/* A word of a name that is yet to be made says less about where it goes than the rest of the request does. */
static const QueryTerm *weakened(Arena *arena, const QueryTerm *term) {
    QueryTerm *copy = ARENA_NEW(arena, QueryTerm, 1);
    *copy = *term;
    copy->weight *= WEIGHTS.new_word;
    return copy;
}

Scores scores_compute(Repo *repo, const Query *query) {
    Scorer *scorer = scorer_new(repo, query);
    Scores scores = {scorer, scorer->files, .rarest = bm25_rarity(1, MAX(repo->view->symbols, 1))};
    double written_weight = 0;
    IntMap new_words = query->asks_to_add ? words_of_new_names(repo, query) : (IntMap){0};
    for (size_t i = 0; i < query->terms.count; i++) {
        const QueryTerm *term = &query->terms.items[i];
        bool is_new = int_map_find(&new_words, term->term) != INT_MAP_NONE;
        if (is_new) term = weakened(repo->arena, term);
        Lookup lookup = look_up(repo, term);
        lookup.position = i;
        bool known = lookup.texts || lookup.paths;
        if (known) vec_push(repo->arena, &scorer->lookups, lookup);
        if (!term->written || (!known && is_in_root_path(repo, term->term))) continue;
        if (!known) vec_push(repo->arena, &scores.unknown_words, term->word);
        written_weight += term->weight;
        /* What is to be added cannot be expected to be there. */
        if (query->asks_to_add && (!known || is_new)) continue;
        scores.written_worth += term->weight * lookup.rarity * (known ? 1 : WEIGHTS.unknown_word);
    }
    vec_sort(&scorer->lookups, most_telling_first);
    scorer->lookups.count = MIN(scorer->lookups.count, TERMS_SCORED_MAX);
    for (size_t i = 0; i < scorer->lookups.count; i++) {
        const Lookup *lookup = &scorer->lookups.items[i];
        int_map_add(repo->arena, &scores.terms, lookup->term->term);
        vec_push(repo->arena, &scores.worths, lookup->term->weight * lookup->rarity);
        score_paths(scorer, lookup, sqrt(MAX(written_weight, 1)));
    }
    size_t threads = chain_by_file(scorer) / FOUND_PER_THREAD;
    parallel_for(repo->files.count / BATCH_FILES + 1, threads > 1 ? MIN(threads, parallel_cores()) : 1, score_batch,
                 scorer);
    return scores;
}
