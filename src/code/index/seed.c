#include "code/index/seed.h"

#include "code/index/registry.h"
#include "code/index/update.h"
#include "code/parse/parser.h"

/* A smaller tree is indexed before the others could be looked through. */
enum { FILES_MIN = 100, SAMPLES = 32, INDEXES_TRIED_MAX = 50 };

typedef struct {
    Str path;
    uint64_t hash;
} Sample;

typedef VEC(Sample) Samples;

static Samples take_samples(Arena *arena, Str root, const Entries *entries) {
    Samples samples = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        const Entry *entry = &entries->items[i * entries->count / SAMPLES];
        Content content = content_read(arena, root, entry->path, entry->kind);
        if (content.skip) continue;
        Str format = str_from(parser_format_of(entry->path, content.text));
        vec_push(arena, &samples, (Sample){entry->path, file_content_hash(format, content.text)});
    }
    return samples;
}

/* In a read transaction; NULL when it cannot be used. */
static Store *open_other(Arena *arena, Str path, StoreState *state) {
    Store *other;
    Error ignored;
    if (!store_open_to_read(path, &other, &ignored)) return NULL;
    store_begin(other, STORE_READ);
    *state = store_state(other, arena);
    if (state->extractor == EXTRACTOR_VERSION) return other;
    store_close(other);
    return NULL;
}

static size_t count_shared(Arena *arena, Str path, const Samples *samples) {
    StoreState state;
    Store *other = open_other(arena, path, &state);
    size_t shared = 0;
    for (size_t i = 0; other && i < samples->count; i++)
        shared += store_file_hash(other, samples->items[i].path) == samples->items[i].hash;
    store_close(other);
    return shared;
}

/* The index other than `own` that has the most of the samples, and more than half of them; or "". */
static Str find_likest(Arena *arena, Str data_dir, Str own, Str root, const Entries *entries) {
    Registry registry = registry_list(arena, data_dir, S(""));
    Samples samples = registry.count ? take_samples(arena, root, entries) : (Samples){0};
    Str best = S("");
    size_t most = samples.count / 2;
    for (size_t i = 0; i < MIN(registry.count, INDEXES_TRIED_MAX) && most < samples.count; i++) {
        const Registered *index = &registry.items[i];
        if (index->problem || str_equal(index->path, own)) continue;
        size_t shared = count_shared(arena, index->path, &samples);
        if (shared <= most) continue;
        best = index->path;
        most = shared;
    }
    return best;
}

bool seed_index(Store *store, StoreState *state, Str data_dir, const Entries *entries) {
    if (entries->count < FILES_MIN) return false;
    Arena arena = {0};
    StoreState theirs;
    Error ignored;
    Str path = find_likest(&arena, data_dir, store_path(store), state->root, entries);
    Store *other = path.len ? open_other(&arena, path, &theirs) : NULL;
    if (other) store_copy(store, other);
    bool copied = other && store_end(other, &ignored);
    if (copied) {
        state->next_id = MAX(state->next_id, theirs.next_id);
        state->replaced = theirs.replaced;
    } else if (other) {
        store_clear(store);
    }
    store_close(other);
    arena_free(&arena);
    return copied;
}
