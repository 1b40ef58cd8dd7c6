/* A corpus that answers from an index of ours. This is all of a kind but for finding and opening it. */
#ifndef CODE_CORPUS_INDEXED_H
#define CODE_CORPUS_INDEXED_H

#include "code/corpus/corpus.h"
#include "code/index/postings.h"

typedef struct {
    Corpus corpus; /* first, so that a pointer to it is one to the whole */
    View *view;
    UpdateCounts changes;     /* what the last refresh wrote */
    Postings postings;        /* for the query in progress */
    const CorpusPlace *place; /* likewise */
    Commits commits;
} IndexedCorpus;

static inline IndexedCorpus *indexed_of(Corpus *corpus) { return (IndexedCorpus *)corpus; }

/* Takes over the view. With `is_kept`, it will answer many queries. Release with indexed_close, which takes NULL. */
IndexedCorpus *indexed_new(const CorpusKind *kind, View *view, bool is_kept);
void indexed_close(IndexedCorpus *indexed);

/* Readies it for a query, as view_refresh does its view. After a failure, close it. */
bool indexed_refresh(IndexedCorpus *indexed, Arena *arena, bool may_seed, const Progress *progress, Error *err);

/* For a CorpusKind. */
FileIndexes indexed_find_files(Corpus *corpus, Clue clue);
size_t indexed_count_files(Corpus *corpus, Clue clue);
SymbolPlaces indexed_find_definitions(Corpus *corpus, Str owner, Str name);
const bool *indexed_sift(Corpus *corpus, const Need *need);
TermCounts indexed_count_term(Corpus *corpus, Term term, Str word);
Outline indexed_read_outline(Corpus *corpus, Arena *arena, FileIndex file);

#endif
