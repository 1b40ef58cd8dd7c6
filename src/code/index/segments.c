#include "code/index/segments.h"

#include <stdlib.h>

#include "base/hash/int_map.h"
#include "os/parallel.h"

enum {
    BLOCK_BYTES = 1900,
    ITEMS_MAX = 8 << 20,        /* bounds the memory of indexing */
    MERGE_BYTES_MAX = 16 << 20, /* what fits in a writer at once */
    MERGE_RATIO = 4,            /* a segment joins the newer ones unless it is this many times their size */
    SHARD_BITS = 6,
    SHARDS = 1 << SHARD_BITS,
    DIGIT_BITS = 9,
    ITEMS_FOR_THREADS = 50000,
};

typedef struct {
    Key key;
    uint32_t file;
    uint32_t offset; /* of its postings in the shard's `bytes` */
} Item;

/* The keys that start with the same bits. A shard is sorted inside the processor's cache, and beside the others. */
struct SegmentShard {
    Item *items;
    size_t count;
    size_t room;
    Buf bytes;
    Buf lists; /* once it is encoded: each key, then its list as a string */
};

static void add_item(SegmentWriter *writer, Key key, uint32_t file, Str postings) {
    if (!writer->shards) writer->shards = memory_zeroed(SHARDS, sizeof *writer->shards);
    SegmentShard *shard = &writer->shards[(key & TERM_MASK) >> (TERM_BITS - SHARD_BITS)];
    if (shard->count == shard->room) {
        shard->room = MAX(shard->room * 2, 64);
        shard->items = memory_resize(shard->items, shard->room, sizeof *shard->items);
    }
    shard->items[shard->count++] = (Item){key & TERM_MASK, file, (uint32_t)shard->bytes.len};
    wire_put_str(&shard->bytes, postings);
    writer->count++;
}

/* A radix sort: stable, so each key's files stay in the order of their ids. */
static void sort_by_key(SegmentShard *shard) {
    Item *spare = memory_resize(NULL, shard->count, sizeof *spare);
    for (unsigned shift = 0; shift < TERM_BITS - SHARD_BITS; shift += DIGIT_BITS) {
        uint32_t starts[(1 << DIGIT_BITS) + 1] = {0};
        Item *items = shard->items;
        const Key mask = (1 << DIGIT_BITS) - 1;
        for (size_t i = 0; i < shard->count; i++) starts[(items[i].key >> shift & mask) + 1]++;
        for (size_t digit = 1; digit < COUNT_OF(starts); digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < shard->count; i++) spare[starts[items[i].key >> shift & mask]++] = items[i];
        shard->items = spare;
        spare = items;
    }
    free(spare);
}

/* Encodes the list of the key at `*at`, and moves past its items. */
static void encode_list(const SegmentShard *shard, size_t *at, Buf *list) {
    Key key = shard->items[*at].key;
    uint32_t previous = 0;
    list->len = 0;
    for (; *at < shard->count && shard->items[*at].key == key; ++*at) {
        const Item *item = &shard->items[*at];
        Reader postings = {.rest = str_skip(buf_str(&shard->bytes), item->offset)};
        wire_put(list, item->file - previous);
        wire_put_str(list, wire_get_str(&postings));
        previous = item->file;
    }
}

static void encode_shard(void *shards, size_t number) {
    SegmentShard *shard = (SegmentShard *)shards + number;
    Buf lists = {0};
    Buf list = {0};
    sort_by_key(shard);
    for (size_t at = 0; at < shard->count;) {
        wire_put(&lists, shard->items[at].key);
        encode_list(shard, &at, &list);
        wire_put_str(&lists, buf_str(&list));
    }
    buf_free(&list);
    buf_free(&shard->bytes);
    free(shard->items);
    *shard = (SegmentShard){.lists = lists};
}

static void write_block(SegmentWriter *writer, Key last_key, Buf *block) {
    if (!block->len) return;
    store_put_block(writer->store, writer->segment.id, last_key, buf_str(block));
    writer->segment.bytes += block->len;
    block->len = 0;
}

void segments_finish(SegmentWriter *writer) {
    if (!writer->count) return;
    parallel_for(SHARDS, writer->count < ITEMS_FOR_THREADS ? 1 : parallel_cores(), encode_shard, writer->shards);
    writer->segment.id = store_new_segment(writer->store);
    Buf block = {0};
    Key previous = 0;
    for (size_t i = 0; i < SHARDS; i++) {
        for (Reader in = {.rest = buf_str(&writer->shards[i].lists)}; in.rest.len;) {
            Key key = wire_get(&in);
            Str list = wire_get_str(&in);
            /* A long list gets a block to itself, so that reading a rare key never reads it too. */
            if (block.len + list.len > BLOCK_BYTES) write_block(writer, previous, &block);
            wire_put(&block, block.len ? key - previous : key);
            wire_put_str(&block, list);
            previous = key;
        }
        buf_free(&writer->shards[i].lists);
    }
    write_block(writer, previous, &block);
    store_put_segment(writer->store, &writer->segment);
    buf_free(&block);
    free(writer->shards);
    *writer = (SegmentWriter){.store = writer->store};
}

void segments_add_file(SegmentWriter *writer, uint32_t file, Str keys) {
    if (!writer->segment.files++) writer->segment.first_file = file;
    writer->segment.last_file = file;
    for (Reader in = {.rest = keys}; in.rest.len;) {
        Key key = wire_get(&in);
        add_item(writer, key, file, wire_get_str(&in));
    }
    if (writer->count >= ITEMS_MAX - ITEMS_MAX / 8) segments_finish(writer);
}

static void copy_live_postings(SegmentWriter *writer, uint32_t segment, const IntMap *live) {
    Key last = 0;
    for (Reader block; (block = (Reader){.rest = store_block(writer->store, segment, &last)}).rest.len; last++) {
        for (Key key = 0; block.rest.len;) {
            key += wire_get(&block);
            Reader list = {.rest = wire_get_str(&block)};
            for (FilePostings entry = {0}; segment_list_next(&list, &entry);) {
                if (int_map_find(live, entry.file) != INT_MAP_NONE) add_item(writer, key, entry.file, entry.postings);
            }
            if (block.failed || list.failed) store_report_damage(writer->store, "block");
        }
    }
}

static uint32_t live_files_in(const Segment *segment, const FileRows *files) {
    uint32_t count = 0;
    for (size_t i = 0; i < files->count; i++) {
        count += files->items[i].id >= segment->first_file && files->items[i].id <= segment->last_file;
    }
    return count;
}

static void merge(Store *store, const Segment *run, size_t count, const FileRows *files) {
    Arena arena = {0};
    IntMap live = {0};
    for (size_t i = 0; i < files->count; i++) int_map_add(&arena, &live, files->items[i].id);
    SegmentWriter writer = {.store = store};
    writer.segment = (Segment){.first_file = run[0].first_file, .last_file = run[count - 1].last_file};
    writer.segment.files = live_files_in(&writer.segment, files);
    for (size_t i = 0; i < count; i++) {
        if (live_files_in(&run[i], files)) copy_live_postings(&writer, run[i].id, &live);
        store_delete_segment(store, run[i].id);
    }
    segments_finish(&writer);
    arena_free(&arena);
}

void segments_compact(Store *store, const FileRows *files) {
    Arena arena = {0};
    Segments segments = store_segments(store, &arena);
    size_t first = segments.count; /* of the newest ones, which merge into one */
    for (uint64_t bytes = 0; first > 0; first--) {
        uint64_t older = segments.items[first - 1].bytes;
        if (bytes && (older > bytes * MERGE_RATIO || bytes + older > MERGE_BYTES_MAX)) break;
        bytes += older;
    }
    if (segments.count - first > 1) {
        merge(store, segments.items + first, segments.count - first, files);
        segments.count = first;
    }
    for (size_t i = 0; i < segments.count; i++) {
        const Segment *segment = &segments.items[i];
        if (live_files_in(segment, files) * 2 < segment->files) merge(store, segment, 1, files);
    }
    arena_free(&arena);
}

static Str find_list(Store *store, uint32_t segment, Key wanted) {
    Key last = wanted;
    Reader block = {.rest = store_block(store, segment, &last)};
    for (Key key = 0; block.rest.len;) {
        key += wire_get(&block);
        Str list = wire_get_str(&block);
        if (block.failed) store_report_damage(store, "block");
        if (key >= wanted) return key == wanted ? list : S("");
    }
    return S("");
}

StrList segments_find(Store *store, Arena *arena, const Segments *segments, Key key) {
    StrList lists = {0};
    for (size_t i = 0; i < segments->count; i++) {
        Str list = find_list(store, segments->items[i].id, key);
        if (list.len) vec_push(arena, &lists, str_copy(arena, list));
    }
    return lists;
}
