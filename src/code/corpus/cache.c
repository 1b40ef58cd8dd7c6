#include "code/corpus/cache.h"

enum { CACHE_BYTES_MAX = 64 << 20 };

LoadedFile *corpus_cache_file(CorpusCache *cache, const FileRows *files, FileIndex file) {
    if (!cache->by_position) cache->by_position = ARENA_NEW(&cache->passing, LoadedFile *, files->count);
    if (cache->by_position[file]) return cache->by_position[file];

    const FileRow *row = &files->items[file];
    size_t number = int_map_number(&cache->lasting, &cache->file_numbers, hash64_seeded(row->path, row->hash));
    if (number == cache->files.count)
        vec_push(&cache->lasting, &cache->files, ARENA_NEW(&cache->lasting, LoadedFile, 1));
    cache->by_position[file] = cache->files.items[number];
    return cache->by_position[file];
}

void *corpus_cache_memo(CorpusCache *cache, const void *owner, size_t size) {
    for (size_t i = 0; i < cache->memos.count; i++) {
        if (cache->memos.items[i].owner == owner) return cache->memos.items[i].bytes;
    }
    void *bytes = arena_array(&cache->passing, 1, size);
    vec_push(&cache->passing, &cache->memos, (Memo){owner, bytes});
    return bytes;
}

void corpus_cache_drop_passing(CorpusCache *cache) {
    arena_free(&cache->passing);
    *cache = (CorpusCache){.lasting = cache->lasting, .file_numbers = cache->file_numbers, .files = cache->files};
}

void corpus_cache_empty(CorpusCache *cache) {
    arena_free(&cache->lasting);
    arena_free(&cache->passing);
    *cache = (CorpusCache){0};
}

void corpus_cache_trim(CorpusCache *cache) {
    if (cache->lasting.total + cache->passing.total > CACHE_BYTES_MAX) corpus_cache_empty(cache);
}
