#include "code/index/view.h"

#include <stdlib.h>

#include "base/text/path.h"
#include "code/tree/monitor.h"

/* An index that has used more ids than this is built again, which starts them afresh. */
enum { IDS_MAX = 1 << 26, CACHE_BYTES_MAX = 64 << 20, PACK_BYTES_USUAL = 8 << 10 };

bool view_open(Str data_dir, Str root, IndexPlace place, bool watched, View **out, Error *err) {
    Store *store;
    *out = NULL;
    bool opened = place.in_memory ? store_open_in_memory(place.path, &store, err) : store_open(place.path, &store, err);
    if (!opened) return false;
    View *view = *out = memory_zeroed(1, sizeof *view);
    view->store = store;
    view->stemmer = stemmer_new(watched ? STEMMER_FOR_CORPUS : STEMMER_FOR_QUERY);
    view->counter = token_counter_new(tokenizer_o200k(), PACK_BYTES_USUAL);
    view->inode = fs_info(place.path).inode;
    view->data_dir = str_copy(&view->own, data_dir);
    view->place = (IndexPlace){str_copy(&view->own, place.path), place.in_memory};
    view->root = str_copy(&view->own, root);
    if (watched) view->monitor = monitor_new(view->root);
    return true;
}

void view_close(View *view) {
    if (!view) return;
    store_close(view->store);
    monitor_free(view->monitor);
    compressor_free(&view->compressor);
    stemmer_free(view->stemmer);
    token_counter_free(&view->counter);
    free(view->notes);
    free(view->positions);
    arena_free(&view->cache.arena);
    arena_free(&view->tables);
    arena_free(&view->own);
    free(view);
}

bool view_is_attached(const View *view) { return fs_info(view->place.path).inode == view->inode; }

/* Into one arena, so that the last snapshot's and the listing's can go. */
static void copy_snapshot(Arena *arena, Snapshot *snapshot, Str root) {
    Snapshot copy = {snapshot->state, .files.count = snapshot->files.count};
    copy.state.root = root;
    copy.state.watches = str_copy(arena, copy.state.watches);
    watches_decode(arena, copy.state.watches, &copy.watches);
    copy.files.items = ARENA_NEW(arena, FileRow, copy.files.count);
    for (size_t i = 0; i < copy.files.count; i++) {
        FileRow *file = &copy.files.items[i];
        *file = snapshot->files.items[i];
        file->path = str_copy(arena, file->path);
        file->sizes = str_copy(arena, file->sizes);
        file->format = str_copy(arena, file->format);
    }
    *snapshot = copy;
}

static void build_tables(View *view) {
    const Snapshot *snapshot = &view->snapshot;
    Arena *arena = &view->tables;
    int64_t ids = snapshot->state.next_id;
    bool sound = ids > 0 && ids <= IDS_MAX;
    free(view->positions);
    view->positions = memory_zeroed(sound ? (size_t)ids : 0, sizeof *view->positions);
    view->files = (FileRows){.items = ARENA_NEW(arena, FileRow, snapshot->files.count)};
    view->skipped_files = (FileRows){0};
    view->symbols = view->terms = 0;
    view->by_name = NULL;
    view->cache.links = NULL;
    for (size_t i = 0; sound && i < snapshot->files.count; i++) {
        FileRow file = snapshot->files.items[i];
        if (file.skip) {
            vec_push(arena, &view->skipped_files, file);
        } else if ((sound = file.id < ids && !view->positions[file.id] && file_symbols(&file))) {
            view->files.items[view->files.count++] = file;
            view->positions[file.id] = (FileIndex)view->files.count;
            view->symbols += file_symbols(&file);
            view->terms += file.terms;
        }
    }
    if (!sound) store_report_damage(view->store, "list of files");
    view->loaded = ARENA_NEW(arena, LoadedFile *, view->files.count);
    free(view->notes);
    view->notes = memory_zeroed(view->files.count, sizeof *view->notes);
    view->segments = store_segments(view->store, arena);
}

static void empty_cache(View *view) {
    arena_free(&view->cache.arena);
    view->cache = (FileCache){0};
    for (size_t i = 0; i < view->files.count; i++) view->loaded[i] = NULL;
}

bool view_refresh(View *view, bool may_seed, const Progress *progress, UpdateCounts *changes, Error *err) {
    Arena scratch = {0};
    Refresh refresh = {view->store, view->root, view->data_dir, may_seed, view->monitor, .progress = progress};
    /* A view that is refreshed once needs no tidy copy. */
    bool in_place = !view->loaded && !view->monitor;
    if (view->cache.arena.total > CACHE_BYTES_MAX) empty_cache(view);
    bool ok = refresh_index(in_place ? &view->tables : &scratch, &refresh, &view->snapshot, err);
    if (ok && refresh.changed) {
        if (!in_place) {
            Arena old = view->tables;
            view->tables = (Arena){0};
            copy_snapshot(&view->tables, &view->snapshot, view->root);
            arena_free(&old);
        }
        build_tables(view);
    }
    *changes = refresh.counts;
    arena_free(&scratch);
    return ok && store_check(view->store, err);
}

void view_distrust(View *view) {
    empty_cache(view);
    monitor_distrust(view->monitor);
}

static FileIndex *slot_for_name(const View *view, Str name) {
    return &view->by_name[hash64(name) % MAX(view->files.count, 1)];
}

FileIndex view_first_named(View *view, Str name) {
    if (!view->files.count) return NO_FILE;
    if (!view->by_name) {
        view->by_name = ARENA_NEW(&view->tables, FileIndex, view->files.count);
        view->same_name = ARENA_NEW(&view->tables, FileIndex, view->files.count);
        for (FileIndex file = (FileIndex)view->files.count; file-- > 0;) {
            FileIndex *slot = slot_for_name(view, path_name(view->files.items[file].path));
            view->same_name[file] = *slot;
            *slot = file + 1;
        }
    }
    return *slot_for_name(view, name) - 1;
}
