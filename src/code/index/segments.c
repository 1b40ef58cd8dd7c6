#include "code/index/segments.h"

#include <stdlib.h>

#include "base/int_map.h"

enum {
    BLOCK_BYTES = 1900,
    ITEMS_MAX = 4 << 20,        /* about 160 MB while sorting */
    MERGE_BYTES_MAX = 16 << 20, /* what fits in a writer at once */
    MERGE_RATIO = 4,            /* a segment joins the newer ones unless it is this many times their size */
    PREFETCH_AHEAD = 16,
    DIGIT_BITS = 14,
};

static void add_item(SegmentWriter *writer, Key key, uint32_t file, Str postings) {
    if (writer->count == writer->room) {
        writer->room = MAX(writer->room * 2, 1024);
        writer->items = memory_resize(writer->items, writer->room, sizeof *writer->items);
    }
    writer->items[writer->count++] = (SegmentItem){key, file, (uint32_t)writer->bytes.len};
    wire_put_str(&writer->bytes, postings);
}

/* A radix sort: stable, so each key's files stay in the order of their ids. */
static void sort_by_key(SegmentWriter *writer) {
    SegmentItem *spare = memory_resize(NULL, writer->room, sizeof *spare);
    for (unsigned shift = 0; shift < TERM_BITS; shift += DIGIT_BITS) {
        uint32_t starts[(1 << DIGIT_BITS) + 1] = {0};
        SegmentItem *items = writer->items;
        const Key mask = (1 << DIGIT_BITS) - 1;
        for (size_t i = 0; i < writer->count; i++) starts[(items[i].key >> shift & mask) + 1]++;
        for (size_t digit = 1; digit < COUNT_OF(starts); digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < writer->count; i++) spare[starts[items[i].key >> shift & mask]++] = items[i];
        writer->items = spare;
        spare = items;
    }
    free(spare);
}

/* Encodes the list of the key at `*at`, and moves past its items. */
static void encode_list(const SegmentWriter *writer, size_t *at, Buf *list) {
    Key key = writer->items[*at].key;
    uint32_t previous = 0;
    list->len = 0;
    for (; *at < writer->count && writer->items[*at].key == key; ++*at) {
        const SegmentItem *item = &writer->items[*at];
        /* Sorting scattered them. */
        __builtin_prefetch(writer->bytes.data + writer->items[MIN(*at + PREFETCH_AHEAD, writer->count - 1)].offset);
        Reader postings = {.rest = str_skip(buf_str(&writer->bytes), item->offset)};
        wire_put(list, item->file - previous);
        wire_put_str(list, wire_get_str(&postings));
        previous = item->file;
    }
}

static void write_block(SegmentWriter *writer, Key last_key, Buf *block) {
    if (!block->len) return;
    store_put_block(writer->store, writer->segment.id, last_key, buf_str(block));
    writer->segment.bytes += block->len;
    block->len = 0;
}

static void write_segment(SegmentWriter *writer) {
    if (!writer->count) return;
    sort_by_key(writer);
    writer->segment.id = store_new_segment(writer->store);
    Buf block = {0};
    Buf list = {0};
    Key previous = 0;
    for (size_t at = 0; at < writer->count;) {
        Key key = writer->items[at].key;
        encode_list(writer, &at, &list);
        /* A long list gets a block to itself, so that reading a rare key never reads it too. */
        if (block.len + list.len > BLOCK_BYTES) write_block(writer, previous, &block);
        wire_put(&block, block.len ? key - previous : key);
        wire_put_str(&block, buf_str(&list));
        previous = key;
    }
    write_block(writer, previous, &block);
    store_put_segment(writer->store, &writer->segment);
    buf_free(&block);
    buf_free(&list);
    writer->count = writer->bytes.len = 0;
    writer->segment = (Segment){0};
}

void segments_add_file(SegmentWriter *writer, uint32_t file, Str keys) {
    if (!writer->segment.files++) writer->segment.first_file = file;
    writer->segment.last_file = file;
    for (Reader in = {.rest = keys}; in.rest.len;) {
        Key key = wire_get(&in);
        add_item(writer, key, file, wire_get_str(&in));
    }
    if (writer->count >= ITEMS_MAX - ITEMS_MAX / 8) write_segment(writer);
}

void segments_finish(SegmentWriter *writer) {
    write_segment(writer);
    free(writer->items);
    buf_free(&writer->bytes);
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
