/* A checkout that has no index yet, for a query that names a pattern or a place and so need not wait for one.
 *
 * It lists the tree, and reads and parses only the files that are asked about, so its answers are those that an index
 * would give. It stores nothing. Whatever only an index knows comes back empty, and the query must then be run again
 * with one. */
#ifndef CODE_CORPUS_UNINDEXED_H
#define CODE_CORPUS_UNINDEXED_H

#include "code/corpus/corpus.h"

/* As a CorpusKind's `open_for`. If it sets `*needs_index`, its result means nothing. */
bool unindexed_open_for(Arena *arena, const CorpusPlace *place, CorpusUse *use, void *context, bool *needs_index,
                        Error *err);

/* For work that would go wrong without an index, though it asks for no posting. Any other corpus is left as it is. */
void unindexed_give_up(Corpus *corpus);

#endif
