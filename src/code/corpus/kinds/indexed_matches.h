/* BM25 over the symbols, files and paths of an indexed corpus, from its postings alone. */
#ifndef CODE_CORPUS_INDEXED_MATCHES_H
#define CODE_CORPUS_INDEXED_MATCHES_H

#include "code/corpus/corpus.h"

/* For a CorpusKind. `terms` must last as long as the result. */
Matches indexed_match_terms(Corpus *corpus, const WeighedTerms *terms);

#endif
