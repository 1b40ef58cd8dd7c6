/* The part of store.h that reads and writes the rows of each table. */
#include "code/index/store.h"
#include "code/index/store_sql.h"
#include "terms/terms.h"

/* The column `flags` holds a file's version above its flags. */
#define VERSION_SHIFT 32

enum { SEGMENT_ID_MAX = 1 << (62 - TERM_BITS), SLAB_ROW_BITS = 16 };

StoreState store_state(Store *store, Arena *arena) {
    StoreState state = {.next_id = 1};
    db_start(store, GET_STATE);
    if (!db_step(store)) return state;
    state.root = str_copy(arena, db_next_bytes(store));
    state.generation = db_next_int(store);
    state.extractor = db_next_int(store);
    state.indexed_ns = db_next_int(store);
    state.next_id = db_next_int(store);
    state.replaced = db_next_int(store);
    state.watches = str_copy(arena, db_next_bytes(store));
    return state;
}

/* The time too, since a rebuilt index counts its generations afresh. */
bool store_is_at(Store *store, const StoreState *state) {
    db_start(store, GET_MOMENT);
    if (!db_step(store)) return state->next_id && !state->generation;
    return db_next_int(store) == state->generation && db_next_int(store) == state->indexed_ns;
}

void store_put_state(Store *store, const StoreState *state) {
    db_start(store, PUT_STATE);
    db_bind_bytes(store, state->root);
    db_bind_int(store, state->generation);
    db_bind_int(store, state->extractor);
    db_bind_int(store, state->indexed_ns);
    db_bind_int(store, state->next_id);
    db_bind_int(store, state->replaced);
    db_bind_bytes(store, state->watches);
    db_step(store);
}

uint64_t store_file_hash(Store *store, Str path) {
    db_start(store, GET_FILE_HASH);
    db_bind_bytes(store, path);
    return db_step(store) ? (uint64_t)db_next_int(store) : 0;
}

FileRows store_files(Store *store, Arena *arena) {
    FileRows files = {0};
    db_start(store, GET_FILES);
    while (db_step(store)) {
        FileRow file = {.path = str_copy(arena, db_next_bytes(store))};
        file.id = (uint32_t)db_next_int(store);
        file.skip = (SkipReason)((uint64_t)db_next_int(store) % SKIP_REASONS);
        uint64_t marks = (uint64_t)db_next_int(store);
        file.flags = (unsigned)(marks & UINT32_MAX);
        file.version = (uint32_t)(marks >> VERSION_SHIFT);
        file.stamp = (Stamp)db_next_int(store);
        file.hash = (uint64_t)db_next_int(store);
        file.format = str_copy(arena, db_next_bytes(store));
        file.sizes = str_copy(arena, db_next_bytes(store));
        file.terms = (uint32_t)db_next_int(store);
        file.edges = (uint32_t)db_next_int(store);
        vec_push(arena, &files, file);
    }
    return files;
}

void store_put_file(Store *store, const FileRow *file) {
    db_start(store, PUT_FILE);
    db_bind_bytes(store, file->path);
    db_bind_int(store, file->id);
    db_bind_int(store, file->skip);
    db_bind_int(store, (int64_t)((uint64_t)file->version << VERSION_SHIFT | file->flags));
    db_bind_int(store, (int64_t)file->stamp);
    db_bind_int(store, (int64_t)file->hash);
    db_bind_bytes(store, file->format);
    db_bind_bytes(store, file->sizes);
    db_bind_int(store, file->terms);
    db_bind_int(store, file->edges);
    db_step(store);
}

void store_delete_file(Store *store, Str path) {
    db_start(store, DELETE_FILE);
    db_bind_bytes(store, path);
    db_step(store);
}

Str store_outline(Store *store, Arena *arena, uint64_t hash) {
    db_start(store, GET_OUTLINE);
    db_bind_int(store, (int64_t)hash);
    if (db_step(store)) return str_copy(arena, db_next_bytes(store));
    if (!store->base) return S("");
    Str bytes = store_outline(store->base, arena, hash);
    db_share_failure_of_base(store);
    return bytes;
}

void store_put_outline(Store *store, uint64_t hash, Str bytes) {
    db_start(store, PUT_OUTLINE);
    db_bind_int(store, (int64_t)hash);
    db_bind_bytes(store, bytes);
    db_step(store);
}

void store_delete_unused_outlines(Store *store) {
    db_execute(store, "DELETE FROM outlines WHERE hash NOT IN (SELECT hash FROM files)");
}

Segments store_segments(Store *store, Arena *arena) {
    Segments segments = {0};
    db_start(store, GET_SEGMENTS);
    while (db_step(store)) {
        Segment segment = {.id = (uint32_t)db_next_int(store)};
        segment.bytes = (uint64_t)db_next_int(store);
        segment.first_file = (uint32_t)db_next_int(store);
        segment.last_file = (uint32_t)db_next_int(store);
        segment.files = (uint32_t)db_next_int(store);
        vec_push(arena, &segments, segment);
    }
    return segments;
}

void store_put_segment(Store *store, const Segment *segment) {
    db_start(store, PUT_SEGMENT);
    db_bind_int(store, segment->id);
    db_bind_int(store, (int64_t)segment->bytes);
    db_bind_int(store, segment->first_file);
    db_bind_int(store, segment->last_file);
    db_bind_int(store, segment->files);
    db_step(store);
}

uint32_t store_new_segment(Store *store) {
    db_start(store, GET_LAST_SEGMENT);
    int64_t last = db_step(store) ? db_next_int(store) : 0;
    if (last < 0 || last >= SEGMENT_ID_MAX) store_report_damage(store, "list of segments");
    return MAX((uint32_t)last, store->base_segment) + 1;
}

/* A segment and a key in one number, so that finding a block descends one tree. */
static int64_t place_of(uint32_t segment, uint64_t key) { return (int64_t)(((uint64_t)segment << TERM_BITS) + key); }

void store_delete_segment(Store *store, uint32_t segment) {
    db_start(store, DELETE_BLOCKS);
    db_bind_int(store, place_of(segment, 0));
    db_bind_int(store, place_of(segment + 1, 0));
    db_step(store);
    db_start(store, DELETE_SEGMENT);
    db_bind_int(store, segment);
    db_step(store);
}

void store_put_block(Store *store, uint32_t segment, uint64_t last_key, Str bytes) {
    db_start(store, PUT_BLOCK);
    db_bind_int(store, place_of(segment, last_key));
    db_bind_bytes(store, bytes);
    db_step(store);
}

Str store_block(Store *store, uint32_t segment, uint64_t *key) {
    if (store->base && segment <= store->base_segment) {
        Str bytes = store_block(store->base, segment, key);
        db_share_failure_of_base(store);
        return bytes;
    }
    db_start(store, GET_BLOCK);
    db_bind_int(store, place_of(segment, *key));
    db_bind_int(store, place_of(segment + 1, 0));
    if (!db_step(store)) return S("");
    *key = (uint64_t)db_next_int(store) & TERM_MASK;
    return db_next_bytes(store);
}

StoredSlabs store_slabs(Store *store, Arena *arena) {
    StoredSlabs slabs = {0};
    if (store->base) {
        slabs = store_slabs(store->base, arena);
        db_share_failure_of_base(store);
        return slabs;
    }
    db_start(store, GET_SLABS);
    while (db_step(store)) {
        StoredSlab slab = {.id = (uint32_t)db_next_int(store)};
        slab.columns = str_copy(arena, db_next_bytes(store));
        vec_push(arena, &slabs, slab);
    }
    return slabs;
}

void store_put_slab(Store *store, const StoredSlab *slab) {
    db_start(store, PUT_SLAB);
    db_bind_int(store, slab->id);
    db_bind_bytes(store, slab->columns);
    db_step(store);
}

static int64_t place_of_row(uint32_t slab, uint32_t row) { return ((int64_t)slab << SLAB_ROW_BITS) + row; }

void store_delete_slab(Store *store, uint32_t slab) {
    db_start(store, DELETE_SLAB_ROWS);
    db_bind_int(store, place_of_row(slab, 0));
    db_bind_int(store, place_of_row(slab, 1 << SLAB_ROW_BITS));
    db_step(store);
    db_start(store, DELETE_SLAB);
    db_bind_int(store, slab);
    db_step(store);
}

void store_put_slab_row(Store *store, uint32_t slab, uint32_t row, Str bytes) {
    db_start(store, PUT_SLAB_ROW);
    db_bind_int(store, place_of_row(slab, row));
    db_bind_bytes(store, bytes);
    db_step(store);
}

Str store_slab_row(Store *store, uint32_t slab, uint32_t row) {
    if (store->base) {
        Str bytes = store_slab_row(store->base, slab, row);
        db_share_failure_of_base(store);
        return bytes;
    }
    db_start(store, GET_SLAB_ROW);
    db_bind_int(store, place_of_row(slab, row));
    return db_step(store) ? db_next_bytes(store) : S("");
}
