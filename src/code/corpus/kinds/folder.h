/* For a CorpusKind whose root is a folder on disk that may change. */
#ifndef CODE_CORPUS_FOLDER_H
#define CODE_CORPUS_FOLDER_H

#include "code/corpus/corpus.h"

Content folder_read_source(const Corpus *corpus, Arena *arena, Str path);
Content folder_read_whole(const Corpus *corpus, Arena *arena, Str path);
/* Leaves out what winnow stores in `data_dir`. */
bool folder_list(const Corpus *corpus, Str data_dir, Str folder, FsEntries *out);

#endif
