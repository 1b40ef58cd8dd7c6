#include "code/corpus/kinds/indexed_matches.h"

#include "code/corpus/kinds/indexed.h"
#include "os/parallel.h"
#include "terms/bm25.h"

/* A thread is started for each FOUND_PER_THREAD, and takes files by the batch. */
enum { FOUND_PER_THREAD = 20000, BATCH_FILES = 512 };

enum { LEN_BITS = 25, TERM_NUMBER_BITS = 7 };
_Static_assert(WEIGHED_TERMS_MAX < 1 << TERM_NUMBER_BITS, "a Found must hold any term's number");

/* One term's postings in one file. A file's are chained, so that it is scored in one go. */
typedef struct {
    const char *postings;
    uint32_t len : LEN_BITS;
    uint32_t term : TERM_NUMBER_BITS;
    uint32_t next; /* 0 after the last */
} Found;

typedef struct {
    Corpus *corpus;
    const WeighedTerms *terms;
    FileMatch *files;
    uint32_t *first_found; /* by FileIndex; 0 when no term is in its text */
    Found *found;

    /* Tables by a posting's counts: what a symbol's length scales, and what it does not. */
    double in_lines[UINT8_MAX + 1];
    double in_head[UINT8_MAX + 1];
    /* By a symbol's size: one over its length's norm. */
    double shrinks[UINT8_MAX + 1];
} Scorer;

static void fill_tables(Scorer *scorer) {
    const WeighedTerms *terms = scorer->terms;
    for (unsigned counts = 0; counts <= UINT8_MAX; counts++) {
        unsigned in_doc = (counts & COUNTS_DOC) / COUNTS_DOC_ONE;
        scorer->in_lines[counts] = (counts & COUNTS_BODY) + terms->in_doc * in_doc;
        if (counts & COUNTS_NAME) scorer->in_head[counts] += terms->in_name;
        if (counts & COUNTS_HEADING) scorer->in_head[counts] += terms->in_heading;
    }
    for (unsigned size = 0; size <= UINT8_MAX; size++) {
        double length = keys_length_of_size((uint8_t)size);
        scorer->shrinks[size] = 1 / bm25_length_norm(length, terms->symbol_length, terms->symbol_b);
    }
}

static Scan scan_of_text(const Scorer *scorer, size_t term) {
    return postings_scan(&indexed_of(scorer->corpus)->postings, key_of_word(scorer->terms->list.items[term].term));
}

/* A file takes at least three bytes of a list: its id, a length and one posting. */
static size_t most_links(const Scorer *scorer) {
    size_t links = 0;
    for (size_t term = 0; term < scorer->terms->list.count; term++) {
        Scan scan = scan_of_text(scorer, term);
        size_t bytes = 0;
        for (size_t i = 0; i < scan.lists.count; i++) bytes += scan.lists.items[i].len;
        links += MIN(bytes / 3, scorer->corpus->files.count);
    }
    return links;
}

/* Each file's chain ends up in the order of the terms. Returns the number of links. */
static size_t chain_by_file(Scorer *scorer) {
    size_t room = most_links(scorer);
    scorer->found = ARENA_NEW(scorer->corpus->arena, Found, room + 1);
    uint32_t used = 0;
    for (size_t term = scorer->terms->list.count; term-- > 0;) {
        for (Scan scan = scan_of_text(scorer, term); used < room && scan_next(&scan);) {
            Str postings = scan.entry.postings;
            used++;
            scorer->found[used] = (Found){.postings = postings.data,
                                          .len = postings.len & ((1U << LEN_BITS) - 1),
                                          .term = term & ((1U << TERM_NUMBER_BITS) - 1),
                                          .next = scorer->first_found[scan.file]};
            scorer->first_found[scan.file] = used;
        }
    }
    return used;
}

/* From 0 towards 1. */
static inline double strength_of(const Scorer *scorer, const FileRow *row, Posting posting) {
    double shrink = scorer->shrinks[(uint8_t)row->sizes.data[posting.symbol]];
    double count = scorer->in_lines[posting.counts] * shrink + scorer->in_head[posting.counts];
    return bm25_saturate(count, scorer->terms->symbol_k);
}

static void score_term(const Scorer *scorer, const Found *found, const FileRow *row, float *symbols, FileMatch *file) {
    const WeighedTerms *terms = scorer->terms;
    const WeighedTerm *term = &terms->list.items[found->term];
    float best = file->best_symbol;
    double in_file = 0;
    bool in_a_name = false;

    Reader in = {.rest = {found->postings, found->len}};
    for (Posting posting = {0}; posting_next(&in, &posting) && posting.symbol < file_symbols(row);) {
        symbols[posting.symbol] += (float)(term->in_symbol * strength_of(scorer, row, posting));
        best = MAX(best, symbols[posting.symbol]);
        in_file += scorer->in_lines[posting.counts] + ((posting.counts & COUNTS_HEADING) != 0);
        in_a_name |= (posting.counts & COUNTS_NAME) != 0;
    }

    double norm = bm25_length_norm(row->terms, terms->file_length, terms->file_b);
    double count = in_file / norm + terms->file_in_name * in_a_name;
    file->best_symbol = best;
    file->score += (float)(term->in_file * bm25_saturate(count, terms->file_k));
}

static void score_batch(void *context, size_t batch) {
    const Scorer *scorer = context;
    Buf scratch = {0};
    size_t end = MIN((batch + 1) * BATCH_FILES, scorer->corpus->files.count);
    for (FileIndex file = (FileIndex)(batch * BATCH_FILES); file < end; file++) {
        if (!scorer->first_found[file]) continue;
        size_t bytes = corpus_symbol_count(scorer->corpus, file) * sizeof(float);
        float *symbols = memset(buf_reserve(&scratch, bytes), 0, bytes);
        for (uint32_t at = scorer->first_found[file]; at; at = scorer->found[at].next)
            score_term(scorer, &scorer->found[at], corpus_file(scorer->corpus, file), symbols, &scorer->files[file]);
    }
    buf_free(&scratch);
}

static void list_occurrences(void *state, FileIndex file, Occurrences *out) {
    const Scorer *scorer = state;
    const FileRow *row = corpus_file(scorer->corpus, file);
    out->count = 0;
    for (uint32_t at = scorer->first_found[file]; at; at = scorer->found[at].next) {
        const Found *found = &scorer->found[at];
        Reader in = {.rest = {found->postings, found->len}};
        for (Posting posting = {0}; posting_next(&in, &posting) && posting.symbol < file_symbols(row);) {
            int in_doc = (posting.counts & COUNTS_DOC) / COUNTS_DOC_ONE;
            bool in_heading = posting.counts & COUNTS_HEADING;
            vec_push(scorer->corpus->arena, out,
                     (Occurrence){.symbol = posting.symbol,
                                  .strength = (float)strength_of(scorer, row, posting),
                                  .term = (uint8_t)found->term,
                                  .count = (uint8_t)((posting.counts & COUNTS_BODY) + in_doc + in_heading),
                                  .in_name = posting.counts & COUNTS_NAME,
                                  .in_heading = in_heading,
                                  .in_doc = in_doc > 0});
        }
    }
}

static void score_paths(const Scorer *scorer, const WeighedTerm *term) {
    Scan scan = postings_scan(&indexed_of(scorer->corpus)->postings, key_of_path_word(term->term));
    while (scan_next(&scan)) {
        Reader in = {.rest = scan.entry.postings};
        Posting posting = {0};
        posting_next(&in, &posting);
        bool is_in_name = posting.counts & COUNTS_NAME;
        scorer->files[scan.file].path += is_in_name ? term->in_file_name : term->in_folder_name;
    }
}

Matches indexed_match_terms(Corpus *corpus, const WeighedTerms *terms) {
    Scorer *scorer = ARENA_NEW(corpus->arena, Scorer, 1);
    scorer->corpus = corpus;
    scorer->terms = terms;
    scorer->files = ARENA_NEW(corpus->arena, FileMatch, corpus->files.count);
    scorer->first_found = ARENA_NEW(corpus->arena, uint32_t, corpus->files.count);
    fill_tables(scorer);

    for (size_t i = 0; i < terms->list.count; i++) score_paths(scorer, &terms->list.items[i]);
    size_t threads = chain_by_file(scorer) / FOUND_PER_THREAD;
    threads = threads > 1 ? MIN(threads, parallel_cores()) : 1;
    parallel_for(corpus->files.count / BATCH_FILES + 1, threads, score_batch, scorer);
    return (Matches){scorer->files, list_occurrences, scorer};
}
