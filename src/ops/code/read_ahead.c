#include "ops/code/read_ahead.h"

#include "code/search/files/traits.h"
#include "os/clock.h"

enum { STEP_MS = 3 };
/* Of the cache, which must keep room for what questions add. */
enum { BYTES_MAX = 44 << 20 };

/* Ranking stems the names of its candidates, and the stemmer remembers what it has seen. */
static void stem_names(Corpus *corpus, FileIndex file) {
    const Outline *outline = corpus_outline(corpus, file);
    for (size_t i = 0; i < outline->symbols.count; i++) {
        Terms terms = terms_of(corpus->stemmer, outline->symbols.items[i].name);
        while (terms_next(&terms)) continue;
    }
}

static void read_product(Corpus *corpus, FileIndex file) {
    Traits traits = traits_of_file(corpus, file);
    bool is_aside = traits & (TRAIT_TEST | TRAIT_EXAMPLE | TRAIT_VENDORED | TRAIT_GENERATED);
    if (!(traits & TRAIT_CODE) || is_aside) return;
    corpus_source(corpus, file);
    corpus_line_owners(corpus, file);
    stem_names(corpus, file);
}

/* Tests and the like are seldom shown, but they are searched for callers. */
static void read_outline(Corpus *corpus, FileIndex file) {
    if (traits_of_file(corpus, file) & TRAIT_CODE) corpus_outline(corpus, file);
}

/* Keys are spread evenly, so a look-up for each file brings in most pages of the postings. */
static void read_postings(Corpus *corpus, FileIndex file) {
    corpus_count_files(corpus, clue_definition(corpus_path(corpus, file)));
}

static const struct {
    void (*read)(Corpus *corpus, FileIndex file);
    bool fills_cache;
} PASSES[] = {{read_product, true}, {read_outline, true}, {read_postings, false}};

bool read_ahead_some(ReadAhead *state, Corpus *corpus) {
    /* Too little of it would fit to be of use, and it would crowd out what questions have read. */
    if (corpus_is_large(corpus)) return false;
    int64_t deadline_ns = clock_steady_ns() + STEP_MS * NS_PER_MS;
    while (state->pass < COUNT_OF(PASSES) && clock_steady_ns() < deadline_ns) {
        bool has_no_room = PASSES[state->pass].fills_cache && corpus->cache.lasting.total > BYTES_MAX;
        if (has_no_room || state->next >= corpus->files.count) {
            *state = (ReadAhead){.pass = state->pass + 1};
        } else {
            PASSES[state->pass].read(corpus, state->next++);
        }
    }
    return state->pass < COUNT_OF(PASSES);
}
