#include "code/index/refresh.h"

#include "code/parse/outline.h"

static void load(Arena *arena, Store *store, Snapshot *snapshot) {
    snapshot->state = store_state(store, arena);
    bool usable = snapshot->state.extractor == EXTRACTOR_VERSION;
    snapshot->files = usable ? store_files(store, arena) : (FileRows){0};
    if (!usable) snapshot->state.watches = S("");
}

static bool list_files(Arena *arena, Store *store, Str root, const Snapshot *snapshot, Listing *out, Error *err) {
    Listing known = {.entries.count = snapshot->files.count};
    known.entries.items = ARENA_NEW(arena, Entry, known.entries.count);
    for (size_t i = 0; i < known.entries.count; i++) {
        known.entries.items[i] =
            (Entry){.path = snapshot->files.items[i].path, .stamp = snapshot->files.items[i].stamp};
    }
    if (!watches_decode(arena, snapshot->state.watches, &known.watches))
        store_report_damage(store, "list of directories");
    return store_check(store, err) && listing_refresh(arena, root, &known, out, err);
}

static Str encode_watches(Arena *arena, const Listing *listing) {
    Buf bytes = {0};
    watches_encode(&listing->watches, &bytes);
    return buf_finish(&bytes, arena);
}

static bool is_current(Arena *arena, const Snapshot *snapshot, const Listing *listing) {
    if (snapshot->files.count != listing->entries.count) return false;
    for (size_t i = 0; i < listing->entries.count; i++) {
        const FileRow *file = &snapshot->files.items[i];
        const Entry *entry = &listing->entries.items[i];
        if (!stamp_holds(file->stamp, entry->stamp) || !str_equal(file->path, entry->path)) return false;
    }
    return str_equal(snapshot->state.watches, encode_watches(arena, listing));
}

static bool write_changes(Arena *arena, Store *store, Str root, const Listing *listing, const Progress *progress,
                          Snapshot *snapshot, Error *err) {
    StoreState *state = &snapshot->state;
    if (state->extractor != EXTRACTOR_VERSION) store_clear(store);
    state->root = root;
    Update update = {
        .store = store, .state = state, .known = &snapshot->files, .entries = &listing->entries, .progress = progress};
    if (!update_apply(&update, err)) return false;
    snapshot->counts = update.counts;
    state->generation++;
    state->extractor = EXTRACTOR_VERSION;
    state->indexed_ns = clock_wall_ns();
    state->watches = encode_watches(arena, listing);
    store_put_state(store, state);
    return true;
}

bool refresh_index(Arena *arena, Store *store, Str root, const Progress *progress, Snapshot *out, Error *err) {
    Listing listing;
    *out = (Snapshot){0};
    store_begin(store, STORE_READ);
    load(arena, store, out);
    if (!list_files(arena, store, root, out, &listing, err)) return false;
    if (is_current(arena, out, &listing)) return true;

    if (!store_end(store, err)) return false;
    store_begin(store, STORE_WRITE);
    if (store_state(store, arena).generation != out->state.generation) {
        /* Another process wrote first, and has probably done the work. */
        load(arena, store, out);
        if (!list_files(arena, store, root, out, &listing, err)) return false;
    }
    if (!write_changes(arena, store, root, &listing, progress, out, err) || !store_end(store, err)) return false;

    store_begin(store, STORE_READ);
    load(arena, store, out);
    return store_check(store, err);
}
