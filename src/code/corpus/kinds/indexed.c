#include "code/corpus/kinds/indexed.h"

#include <stdlib.h>

#include "code/index/slabs.h"

IndexedCorpus *indexed_new(const CorpusKind *kind, View *view, bool is_kept) {
    IndexedCorpus *indexed = memory_zeroed(1, sizeof *indexed);
    indexed->view = view;
    indexed->corpus.kind = kind;
    indexed->corpus.root = view->root;
    indexed->corpus.id = registry_id(&view->own, view->root);
    indexed->corpus.stemmer = stemmer_new(is_kept ? STEMMER_FOR_CORPUS : STEMMER_FOR_QUERY);
    return indexed;
}

void indexed_close(IndexedCorpus *indexed) {
    if (!indexed) return;
    corpus_cache_empty(&indexed->corpus.cache);
    commits_free(&indexed->commits);
    stemmer_free(indexed->corpus.stemmer);
    view_close(indexed->view);
    free(indexed);
}

static void take_files(Corpus *corpus, const View *view) {
    corpus->files = view->files;
    corpus->skipped_files = view->skipped_files;
    corpus->symbols = view->symbols;
    corpus->terms = view->terms;
    corpus_cache_drop_passing(&corpus->cache);
}

bool indexed_refresh(IndexedCorpus *indexed, Arena *arena, bool may_seed, const Progress *progress, Error *err) {
    Corpus *corpus = &indexed->corpus;
    ViewChanges changes;
    if (!view_refresh(indexed->view, may_seed, progress, &changes, err)) return false;
    if (changes.has_new_tables) take_files(corpus, indexed->view);
    corpus_cache_trim(&corpus->cache);
    indexed->changes = changes.written;
    indexed->postings = (Postings){.view = indexed->view, .arena = arena};
    corpus->arena = arena;
    corpus->stale = false;
    return true;
}

static Key key_of_clue(Corpus *corpus, Clue clue) {
    switch (clue.kind) {
    case CLUE_REFERENCE: return key_of_reference(clue.text);
    case CLUE_USE: return key_of_use(clue.text);
    case CLUE_DEFINITION: return key_of_definition(S(""), clue.text);
    case CLUE_WORD: break;
    }
    return key_of_word(stemmer_term(corpus->stemmer, clue.text));
}

FileIndexes indexed_find_files(Corpus *corpus, Clue clue) {
    PostingList list = postings_list(&indexed_of(corpus)->postings, key_of_clue(corpus, clue));
    FileIndexes files = {ARENA_NEW(corpus->arena, FileIndex, list.count), list.count, list.count};
    for (size_t i = 0; i < list.count; i++) files.items[i] = list.items[i].file;
    return files;
}

size_t indexed_count_files(Corpus *corpus, Clue clue) {
    size_t count = 0;
    Scan scan = postings_scan(&indexed_of(corpus)->postings, key_of_clue(corpus, clue));
    while (scan_next(&scan)) count++;
    return count;
}

SymbolPlaces indexed_find_definitions(Corpus *corpus, Str owner, Str name) {
    SymbolPlaces places = {0};
    PostingList list = postings_list(&indexed_of(corpus)->postings, key_of_definition(owner, name));
    for (size_t i = 0; i < list.count; i++) {
        Reader in = {.rest = list.items[i].postings};
        for (Posting posting = {0}; posting_next(&in, &posting);)
            vec_push(corpus->arena, &places, (SymbolPlace){list.items[i].file, posting.symbol});
    }
    return places;
}

/* With `filter_of` in the order that `sift` answers in: the indexed files, and then the skipped ones. */
static const Slabs *slabs_of(Corpus *corpus) {
    static const char OWNER;
    Slabs *slabs = corpus_memo(corpus, &OWNER, sizeof *slabs);
    if (slabs->filter_of) return slabs;
    const View *view = indexed_of(corpus)->view;
    const FileRows *rows = &view->snapshot.files;
    *slabs = slabs_load(view->store, corpus_memo_arena(corpus), rows);
    uint32_t *sorted = ARENA_NEW(corpus_memo_arena(corpus), uint32_t, rows->count);
    size_t next_indexed = 0;
    size_t next_skipped = corpus->files.count;
    for (size_t i = 0; i < rows->count; i++) {
        size_t *next = rows->items[i].skip ? &next_skipped : &next_indexed;
        sorted[(*next)++] = slabs->filter_of[i];
    }
    slabs->filter_of = sorted;
    return slabs;
}

const bool *indexed_sift(Corpus *corpus, const Need *need) {
    const Slabs *slabs = slabs_of(corpus);
    const bool *by_filter = slabs_sift(slabs, indexed_of(corpus)->view->store, corpus->arena, need);
    size_t count = corpus->files.count + corpus->skipped_files.count;
    bool *may_meet = ARENA_NEW(corpus->arena, bool, count);
    for (size_t i = 0; i < count; i++) may_meet[i] = slabs->filter_of[i] == NO_FILTER || by_filter[slabs->filter_of[i]];
    return may_meet;
}

TermCounts indexed_count_term(Corpus *corpus, Term term, Str word) {
    (void)word;
    Postings *postings = &indexed_of(corpus)->postings;
    TermCounts counts = {0};
    for (Scan scan = postings_scan(postings, key_of_word(term)); scan_next(&scan);) {
        counts.files++;
        counts.symbols += postings_count(scan.entry.postings);
    }
    for (Scan scan = postings_scan(postings, key_of_path_word(term)); scan_next(&scan);) counts.paths++;
    return counts;
}

Outline indexed_read_outline(Corpus *corpus, Arena *arena, FileIndex file) {
    View *view = indexed_of(corpus)->view;
    const FileRow *row = corpus_file(corpus, file);
    Outline outline = {0};
    Str stored = store_outline(view->store, corpus->arena, row->hash);
    if (outline_decode(&view->compressor, arena, stored, &outline) && outline_own_count(&outline) == file_symbols(row))
        return outline;

    store_report_damage(view->store, "outline");
    /* The query runs on to its end, so every symbol that a posting names must exist. They have no lines. */
    return (Outline){.symbols = {ARENA_NEW(arena, Symbol, file_symbols(row)), file_symbols(row), 0}};
}
