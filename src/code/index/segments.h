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

typedef struct {
    Key key;
    uint32_t file;
    uint32_t offset; /* of its postings in the writer's `bytes` */
} SegmentItem;

/* Gathers files in memory and writes a segment whenever it is full. Start with `store` and `state` set. */
typedef struct {
    Store *store;
    StoreState *state; /* gives the ids */
    SegmentItem *items;
    size_t count;
    size_t room;
    Buf bytes;
    Segment segment;
} SegmentWriter;

/* `keys` is from keys_encode. File ids must rise. */
void segments_add_file(SegmentWriter *writer, uint32_t file, Str keys);
/* Writes what is left and releases the writer. */
void segments_finish(SegmentWriter *writer);

/* Merges small segments, and rewrites those that are mostly dead, so that their number stays logarithmic. */
void segments_compact(Store *store, StoreState *state, const FileRows *files);

typedef struct {
    uint32_t file; /* its id */
    Str postings;  /* for posting_next */
} FilePostings;

typedef VEC(FilePostings) PostingList;

/* Every file that has `key`, dead ones included. */
PostingList segments_find(Store *store, Arena *arena, const Segments *segments, Key key);

#endif
