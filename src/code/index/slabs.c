#include "code/index/slabs.h"

#include "base/hash/int_map.h"
#include "code/index/grams.h"

enum { KEY_BYTES = 8, DESCRIPTION_BYTES = KEY_BYTES + 1, ROW_BYTES_MAX = 1 << 24 };

static uint64_t key_of(const FileRow *file) { return hash64_seeded(file->path, file->stamp); }

void slabs_describe_filter(const FileRow *file, size_t width, Buf *columns) {
    uint64_t key = key_of(file);
    buf_add(columns, (Str){(const char *)&key, KEY_BYTES});
    buf_add_char(columns, (char)__builtin_ctzll(width));
}

/* Finds a filter by its key. */
typedef struct {
    Arena arena;
    IntMap keys;
    uint32_t *filters; /* by the order of the keys */
} Finder;

/* False if it is damaged. */
static bool add_slab(Arena *arena, const StoredSlab *stored, Finder *finder, Slabs *slabs) {
    Slab slab = {stored->id, .first = (uint32_t)slabs->filters};
    for (Str rest = stored->columns; rest.len >= DESCRIPTION_BYTES; rest = str_skip(rest, DESCRIPTION_BYTES)) {
        uint64_t key;
        memcpy(&key, rest.data, KEY_BYTES);
        uint32_t width = UINT32_C(1) << (uint8_t)rest.data[KEY_BYTES] % 32;
        if (width > GRAM_WIDTH_MAX || slab.width > ROW_BYTES_MAX) return false;
        finder->filters[int_map_number(&finder->arena, &finder->keys, key)] = (uint32_t)slabs->filters;
        slabs->places[slabs->filters++] = (FilterPlace){slab.width, width};
        slab.width += width;
        slab.count++;
    }
    vec_push(arena, &slabs->all, slab);
    return true;
}

static uint32_t find_filter(const Finder *finder, const FileRow *file) {
    if (file->stamp == STAMP_UNSETTLED) return NO_FILTER;
    size_t order = int_map_find(&finder->keys, key_of(file));
    return order == INT_MAP_NONE ? NO_FILTER : finder->filters[order];
}

Slabs slabs_load(Store *store, Arena *arena, const FileRows *files) {
    Finder finder = {0};
    StoredSlabs stored = store_slabs(store, &finder.arena);
    size_t filters = 0;
    for (size_t i = 0; i < stored.count; i++) filters += stored.items[i].columns.len / DESCRIPTION_BYTES;
    finder.filters = ARENA_NEW(&finder.arena, uint32_t, filters);
    Slabs slabs = {.places = ARENA_NEW(arena, FilterPlace, filters)};
    for (size_t i = 0; i < stored.count; i++) {
        if (!add_slab(arena, &stored.items[i], &finder, &slabs)) store_report_damage(store, "list of filters");
    }
    slabs.filter_of = ARENA_NEW(arena, uint32_t, files->count);
    for (size_t i = 0; i < files->count; i++) slabs.filter_of[i] = find_filter(&finder, &files->items[i]);
    arena_free(&finder.arena);
    return slabs;
}

/* The work on one slab. */
typedef struct {
    Store *store;
    const Slab *slab;
    const FilterPlace *places; /* its own */
    Arena arena;
    Str rows[GRAM_ROWS]; /* those read so far */
} Sifter;

/* Some of a slab's filters, by their positions in it, in order. */
typedef struct {
    uint32_t *items;
    size_t count;
} Filters;

/* NULL if it is damaged. */
static const char *read_row(Sifter *sifter, uint32_t number) {
    Str *row = &sifter->rows[number];
    if (!row->len) *row = str_copy(&sifter->arena, store_slab_row(sifter->store, sifter->slab->id, number));
    if (row->len == sifter->slab->width) return row->data;
    store_report_damage(sifter->store, "filter");
    return NULL;
}

static void keep_with_gram(Sifter *sifter, Gram gram, Filters *filters) {
    const char *row = read_row(sifter, gram_row(gram));
    if (!row) return;
    size_t kept = 0;
    for (size_t i = 0; i < filters->count; i++) {
        FilterPlace place = sifter->places[filters->items[i]];
        filters->items[kept] = filters->items[i];
        kept += (row[place.offset + gram_column(gram, place.width)] & gram_bit(gram)) != 0;
    }
    filters->count = kept;
}

static void keep_meeting(Sifter *sifter, const Need *need, Filters *filters);

static void keep_meeting_any(Sifter *sifter, const Need *need, Filters *filters) {
    Arena scratch = {0};
    bool *meets = ARENA_NEW(&scratch, bool, sifter->slab->count);
    Filters tried = {ARENA_NEW(&scratch, uint32_t, filters->count), 0};
    for (size_t part = 0; part < need->parts.count; part++) {
        tried.count = filters->count;
        memcpy(tried.items, filters->items, tried.count * sizeof *tried.items);
        keep_meeting(sifter, &need->parts.items[part], &tried);
        for (size_t i = 0; i < tried.count; i++) meets[tried.items[i]] = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < filters->count; i++) {
        if (meets[filters->items[i]]) filters->items[kept++] = filters->items[i];
    }
    filters->count = kept;
    arena_free(&scratch);
}

static void keep_meeting(Sifter *sifter, const Need *need, Filters *filters) {
    if (!filters->count) return;
    switch (need->kind) {
    case NEED_ALL:
        for (size_t i = 0; i < need->parts.count; i++) keep_meeting(sifter, &need->parts.items[i], filters);
        break;
    case NEED_ANY: keep_meeting_any(sifter, need, filters); break;
    case NEED_TEXT: {
        Grams grams = grams_to_look_for(&sifter->arena, need->text);
        for (size_t i = 0; i < grams.count && filters->count; i++) keep_with_gram(sifter, grams.items[i], filters);
        break;
    }
    }
}

const bool *slabs_sift(const Slabs *slabs, Store *store, Arena *arena, const Need *need) {
    bool *may_meet = ARENA_NEW(arena, bool, slabs->filters);
    for (size_t i = 0; i < slabs->all.count; i++) {
        const Slab *slab = &slabs->all.items[i];
        Sifter sifter = {store, slab, .places = slabs->places + slab->first};
        Filters filters = {ARENA_NEW(&sifter.arena, uint32_t, slab->count), slab->count};
        for (uint32_t j = 0; j < slab->count; j++) filters.items[j] = j;
        keep_meeting(&sifter, need, &filters);
        for (size_t j = 0; j < filters.count; j++) may_meet[slab->first + filters.items[j]] = true;
        arena_free(&sifter.arena);
    }
    return may_meet;
}
