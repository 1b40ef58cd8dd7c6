/* The inverted index: for each key, the files that have it, each with its postings.
 *
 * An update writes one new segment and rewrites none, so an edit costs only that file. The postings of a changed or
 * deleted file stay behind under an id that no file has any more; readers pass over them, and merging drops them.
 *
 *     block = { key minus the key before, string(list) }...
 *     list  = { file id minus the id before, string(postings) }...
 */
#ifndef CODE_SEGMENTS_H
#define CODE_SEGMENTS_H

#include "code/index/keys.h"
#include "code/index/store.h"

typedef struct SegmentShard SegmentShard;

/* Gathers files in memory and writes a segment whenever it is full. Start with `store` set. */
typedef struct {
    Store *store;
    SegmentShard *shards;
    size_t count; /* of pairs of a key and a file */
    Segment segment;
} SegmentWriter;

/* `keys` is from keys_collect. File ids must rise. */
void segments_add_file(SegmentWriter *writer, uint32_t file, Str keys);
/* Writes what has been gathered as a segment, and leaves the writer empty. */
void segments_finish(SegmentWriter *writer);

/* Merges small segments, and rewrites those that are mostly dead, so that their number stays logarithmic. */
void segments_compact(Store *store, const FileRows *files);

typedef struct {
    uint32_t file; /* its id */
    Str postings;  /* for posting_next */
} FilePostings;

typedef VEC(FilePostings) PostingList;

/* The list of `key` in each segment that has one. Dead files are in them too. */
StrList segments_find(Store *store, Arena *arena, const Segments *segments, Key key);

/* Reads the next file of a list into `*entry`, which starts zeroed. */
static inline bool segment_list_next(Reader *list, FilePostings *entry) {
    if (!list->rest.len) return false;
    entry->file += wire_get32(list);
    entry->postings = wire_get_str(list);
    return !list->failed;
}

#endif
