#include "code/index/refresh.h"

#include "code/index/seed.h"
#include "code/index/slab_writer.h"
#include "code/parse/outline.h"
#include "code/tree/rescan.h"

/* A file whose language has been mended since it was parsed counts as changed. */
static FileRows load_files(Arena *arena, Store *store) {
    FileRows files = store_files(store, arena);
    for (size_t i = 0; i < files.count; i++) {
        FileRow *file = &files.items[i];
        if (file->version != file_language_version(file)) file->stamp = STAMP_UNSETTLED;
    }
    return files;
}

/* Loads the state that the open transaction sees, unless `snapshot` is that already. True when it was loaded. */
static bool catch_up(Arena *arena, Refresh *refresh, Snapshot *snapshot) {
    Store *store = refresh->store;
    if (store_is_at(store, &snapshot->state)) return false;
    *snapshot = (Snapshot){.state = store_state(store, arena)};
    refresh->changed = true;
    monitor_distrust(refresh->monitor);
    if (snapshot->state.extractor != EXTRACTOR_VERSION) return true;
    snapshot->files = load_files(arena, store);
    if (!watches_decode(arena, snapshot->state.watches, &snapshot->watches))
        store_report_damage(store, "list of directories");
    return true;
}

/* The given files, and those from before that need no reading. */
static Listing list_given(Arena *arena, const Entries *given, const FileRows *known) {
    Listing listing = {0};
    size_t next = 0;
    for (size_t i = 0; i < known->count; i++) {
        const FileRow *file = &known->items[i];
        while (next < given->count && str_compare(given->items[next].path, file->path) < 0)
            vec_push(arena, &listing.entries, given->items[next++]);
        bool is_given = next < given->count && str_equal(given->items[next].path, file->path);
        if (is_given || file->stamp == STAMP_UNSETTLED) continue;
        vec_push(arena, &listing.entries, (Entry){file->path, FS_FILE, .stamp = file->stamp});
    }
    while (next < given->count) vec_push(arena, &listing.entries, given->items[next++]);
    return listing;
}

static bool list_files(Arena *arena, const Refresh *refresh, const Snapshot *snapshot, Listing *out, Error *err) {
    if (refresh->given) {
        *out = list_given(arena, &refresh->given->entries, &snapshot->files);
        return store_check(refresh->store, err);
    }
    Listing known = {.entries.count = snapshot->files.count, .watches = snapshot->watches};
    known.entries.items = ARENA_NEW(arena, Entry, known.entries.count);
    for (size_t i = 0; i < known.entries.count; i++) {
        known.entries.items[i] =
            (Entry){.path = snapshot->files.items[i].path, .stamp = snapshot->files.items[i].stamp};
    }
    if (!store_check(refresh->store, err)) return false;
    do {
        if (!rescan_tree(arena, refresh->root, &known, refresh->monitor, out, err)) return false;
    } while (monitor_misled(refresh->monitor, out));
    drop_stored_data(arena, refresh->data_dir, refresh->root, &out->entries);
    return true;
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
    return snapshot->state.extractor == EXTRACTOR_VERSION &&
           str_equal(snapshot->state.watches, encode_watches(arena, listing));
}

/* To the user, the files of a seeded index are as new as those of any other. */
static UpdateCounts count_as_new(const FileRows *files) {
    UpdateCounts counts = {0};
    for (size_t i = 0; i < files->count; i++) {
        counts.indexed += !files->items[i].skip;
        counts.nodes += file_symbols(&files->items[i]);
        counts.edges += files->items[i].edges;
    }
    return counts;
}

/* Only the index of a folder, on disk, has n-gram filters. */
static bool update_with_filters(Update *update, bool is_new, Error *err) {
    if (update->given || !store_path(update->store).len) return update_apply(update, err);
    SlabWriter writer = {update->store, .root = update->state->root};
    if (is_new) update->early = early_filters_start(&writer);
    bool ok = update_apply(update, err);
    early_filters_end(update->early);
    size_t count = update->entries->count;
    if (ok) slab_writer_finish(&writer, &(FileRows){update->files, count, count}, update->progress);
    slab_writer_free(&writer);
    return ok;
}

static bool write_changes(Arena *arena, Refresh *refresh, const Listing *listing, Snapshot *snapshot, Error *err) {
    Store *store = refresh->store;
    StoreState *state = &snapshot->state;
    bool is_new = state->extractor != EXTRACTOR_VERSION;
    state->root = refresh->root;
    if (is_new) store_clear(store);
    if (is_new && refresh->may_seed && seed_index(store, state, refresh->data_dir, &listing->entries))
        snapshot->files = load_files(arena, store);
    size_t count = listing->entries.count;
    Update update = {arena,
                     store,
                     state,
                     &snapshot->files,
                     &listing->entries,
                     refresh->progress,
                     refresh->given,
                     .files = ARENA_NEW(arena, FileRow, count)};
    if (!update_with_filters(&update, is_new, err)) return false;
    snapshot->files = (FileRows){update.files, count, count};
    snapshot->watches = listing->watches;
    refresh->changed = true;
    refresh->counts = is_new ? count_as_new(&snapshot->files) : update.counts;
    state->generation++;
    state->extractor = EXTRACTOR_VERSION;
    state->indexed_ns = clock_wall_ns();
    state->watches = encode_watches(arena, listing);
    store_put_state(store, state);
    return true;
}

/* A file that could not be read is tried again, whatever its stamp. */
static void settle_monitor(Monitor *monitor, const Snapshot *snapshot, Listing *listing) {
    if (!monitor) return;
    for (size_t i = 0; i < listing->entries.count; i++)
        listing->entries.items[i].stamp = snapshot->files.items[i].stamp;
    monitor_end(monitor, listing);
}

bool refresh_index(Arena *arena, Refresh *refresh, Snapshot *snapshot, Error *err) {
    Store *store = refresh->store;
    Listing listing;
    store_begin(store, STORE_READ);
    catch_up(arena, refresh, snapshot);
    if (refresh->monitor && monitor_begin(refresh->monitor, &snapshot->watches)) return store_check(store, err);
    if (!list_files(arena, refresh, snapshot, &listing, err)) return false;
    if (is_current(arena, snapshot, &listing)) {
        settle_monitor(refresh->monitor, snapshot, &listing);
        return true;
    }

    if (!store_end(store, err)) return false;
    store_begin(store, STORE_WRITE);
    /* Another process may have written first, and then has probably done the work. */
    if (catch_up(arena, refresh, snapshot) && !list_files(arena, refresh, snapshot, &listing, err)) return false;
    if (!write_changes(arena, refresh, &listing, snapshot, err) || !store_end(store, err)) return false;
    settle_monitor(refresh->monitor, snapshot, &listing);

    store_begin(store, STORE_READ);
    catch_up(arena, refresh, snapshot);
    return store_check(store, err);
}
