/* Before the first pass of a search: which of its files must be read. The index rules out the others. */
#ifndef CODE_GREP_READING_LIST_H
#define CODE_GREP_READING_LIST_H

#include "code/corpus/corpora.h"

typedef struct {
    Corpus *corpus;
    Str path;
    bool is_clean; /* the index knows it to have no secret */
} FileToRead;

typedef struct {
    VEC(FileToRead) files; /* in the order given */
    size_t ruled_out;      /* text files that cannot meet the need */
} ReadingList;

/* It is quickest when the paths of each corpus are together and sorted. */
ReadingList reading_list_of(Arena *arena, const CorpusPaths *paths, const Need *need);

#endif
