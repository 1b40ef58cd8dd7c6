/* What queries have read of a corpus and worked out from it. A server keeps it from one query to the next. */
#ifndef CODE_CORPUS_CACHE_H
#define CODE_CORPUS_CACHE_H

#include "base/hash/int_map.h"
#include "code/index/file_row.h"
#include "code/parse/outline.h"

typedef struct {
    Str text;   /* empty when the file no longer matches the index */
    Str *lines; /* by line number, without line ends */
    uint32_t line_count;
} Source;

/* Each part is zero until someone asks for it. */
typedef struct {
    Outline outline;
    Source source;
    const uint32_t *owners;
    uint64_t *identities; /* of its symbols: see node.c */
} LoadedFile;

typedef struct {
    const void *owner;
    void *bytes;
} Memo;

/* Empty when zeroed. */
typedef struct {
    /* Files are known by their path and content, so these outlast any change. */
    Arena lasting;
    IntMap file_numbers;
    VEC(LoadedFile *) files;

    /* These depend on the whole list of files. */
    Arena passing;
    LoadedFile **by_position;
    VEC(Memo) memos;
} CorpusCache;

LoadedFile *corpus_cache_file(CorpusCache *cache, const FileRows *files, FileIndex file);
/* See corpus_memo. */
void *corpus_cache_memo(CorpusCache *cache, const void *owner, size_t size);

/* For when any file has changed. */
void corpus_cache_drop_passing(CorpusCache *cache);
void corpus_cache_empty(CorpusCache *cache);
/* Empties it if it has grown too large. Call between queries. */
void corpus_cache_trim(CorpusCache *cache);

#endif
