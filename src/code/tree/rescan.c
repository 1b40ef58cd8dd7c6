#include "code/tree/rescan.h"

#include "base/text/path.h"
#include "code/tree/walk.h"
#include "os/data_dir.h"
#include "os/parallel.h"

/* Stats for one task: enough to be worth a thread. */
enum { BATCH = 512, STAT_THREADS_MAX = 8 };

typedef struct {
    const Walk *walk;
    const Monitor *monitor;
    Listing *listing;
} Restat;

static void restat_entry(const Restat *restat, Entry *entry) {
    const Walk *walk = restat->walk;
    if (entry->stamp != STAMP_UNSETTLED && monitor_vouches(restat->monitor, entry->path, false)) {
        entry->kind = FS_FILE;
    } else {
        *entry = entry_of(entry->path, directory_entry_info(walk->directory, entry->path), walk->now_ns);
    }
}

static void restat_watch(const Restat *restat, Watch *watch) {
    const Walk *walk = restat->walk;
    if (monitor_vouches(restat->monitor, watch->path, watch->kind == WATCH_DIRECTORY)) return;
    watch->stamp = watch_stamp(walk->directory, watch->path, watch->kind, walk->now_ns);
}

/* The entries are numbered first, and then the watches. */
static void restat_batch(void *context, size_t batch) {
    const Restat *restat = context;
    Entries *entries = &restat->listing->entries;
    Watches *watches = &restat->listing->watches;
    size_t end = MIN((batch + 1) * BATCH, entries->count + watches->count);
    for (size_t i = batch * BATCH; i < end; i++) {
        if (i < entries->count) {
            restat_entry(restat, &entries->items[i]);
        } else {
            restat_watch(restat, &watches->items[i - entries->count]);
        }
    }
}

/* A copy of `known` with every stamp as it is now. */
static Listing restat_all(const Walk *walk, const Listing *known, const Monitor *monitor) {
    Listing now = *known;
    now.entries.room = known->entries.count;
    now.watches.room = known->watches.count;
    now.entries.items = ARENA_NEW(walk->arena, Entry, now.entries.room);
    now.watches.items = ARENA_NEW(walk->arena, Watch, now.watches.room);
    for (size_t i = 0; i < known->entries.count; i++) now.entries.items[i] = known->entries.items[i];
    for (size_t i = 0; i < known->watches.count; i++) now.watches.items[i] = known->watches.items[i];
    size_t batches = (now.entries.count + now.watches.count + BATCH - 1) / BATCH;
    parallel_for(batches, MIN(parallel_cores(), STAT_THREADS_MAX), restat_batch, &(Restat){walk, monitor, &now});
    return now;
}

/* Keeps the entries that are still there. False when one became a directory, or is one that changed. */
static bool keep_entries(const Entries *known, Entries *now) {
    size_t kept = 0;
    for (size_t i = 0; i < known->count; i++) {
        Entry entry = now->items[i];
        if (entry.kind == FS_DIRECTORY && !stamp_holds(known->items[i].stamp, entry.stamp)) return false;
        if (entry.kind != FS_MISSING) now->items[kept++] = entry;
    }
    now->count = kept;
    return true;
}

/* Keeps the watches that are still there, and names the directories to read again. False when that is not enough. */
static bool keep_watches(Walk *walk, const Watches *known, StrList *changed, const Watch **git_index) {
    Watches *now = &walk->out->watches;
    size_t kept = 0;
    for (size_t i = 0; i < known->count; i++) {
        Watch watch = now->items[i];
        if (stamp_holds(known->items[i].stamp, watch.stamp)) {
            now->items[kept++] = watch;
            continue;
        }
        if (watch.kind == WATCH_GIT_INDEX) {
            *git_index = &known->items[i];
        } else if (watch.kind == WATCH_DIRECTORY) {
            FsKind kind = directory_entry_info(walk->directory, watch.path).kind;
            if (kind == FS_MISSING) continue;
            if (kind != FS_DIRECTORY) return false;
            vec_push(walk->arena, changed, watch.path);
        } else {
            return false;
        }
        now->items[kept++] = watch;
    }
    now->count = kept;
    return true;
}

static int compare_entries(const void *a, const void *b) {
    return str_compare(((const Entry *)a)->path, ((const Entry *)b)->path);
}

/* The first `sorted` are in order already. */
static void sort_without_repeats(Arena *arena, Entries *entries, size_t sorted) {
    const Entry *all = entries->items;
    if (sorted == entries->count) return;
    sort_items(entries->items + sorted, entries->count - sorted, sizeof *all, compare_entries);
    Entries merged = {ARENA_NEW(arena, Entry, entries->count), 0, entries->count};
    for (size_t old = 0, added = sorted; old < sorted || added < entries->count;) {
        bool old_first = added == entries->count || (old < sorted && compare_entries(&all[old], &all[added]) <= 0);
        Entry next = all[old_first ? old++ : added++];
        if (!merged.count || !str_equal(vec_last(&merged)->path, next.path)) merged.items[merged.count++] = next;
    }
    *entries = merged;
}

/* False when the whole tree must be walked. */
static bool refresh_in_part(Walk *walk, const Listing *known, const Monitor *monitor) {
    if (!known->watches.count) return false;
    *walk->out = restat_all(walk, known, monitor);
    StrList changed = {0};
    const Watch *git_index = NULL; /* as it was, if it changed */
    if (!keep_entries(&known->entries, &walk->out->entries)) return false;
    if (!keep_watches(walk, &known->watches, &changed, &git_index)) return false;
    if (git_index && !walk_tracked_are_same(walk, git_index->stamp)) return false;
    if (!changed.count) return true;
    size_t sorted = walk->out->entries.count;
    if (!walk_changed(walk, &changed)) return false;
    sort_without_repeats(walk->arena, &walk->out->entries, sorted);
    return true;
}

bool rescan_tree(Arena *arena, Str root, const Listing *known, const Monitor *monitor, Listing *out, Error *err) {
    Walk walk = {.arena = arena, .root = root, .now_ns = clock_wall_ns(), .out = out};
    if (!directory_open(root, &walk.directory)) return error_system(err, "list", root);
    bool ok = refresh_in_part(&walk, known, monitor);
    if (!ok) {
        *out = (Listing){0};
        ok = walk_all(&walk, err);
        sort_without_repeats(arena, &out->entries, 0);
    }
    directory_close(walk.directory);
    return ok;
}

bool list_tree(Arena *arena, Str root, Entries *out, Error *err) {
    Listing listing = {0};
    Walk walk = {.arena = arena, .root = root, .without_stamps = true, .out = &listing};
    if (!directory_open(root, &walk.directory)) return error_system(err, "list", root);
    bool ok = walk_all(&walk, err);
    directory_close(walk.directory);
    sort_without_repeats(arena, &listing.entries, 0);
    *out = listing.entries;
    return ok;
}

void drop_stored_data(Arena *arena, Str data_dir, Str root, Entries *entries) {
    Error ignored;
    if (!fs_resolve(arena, data_dir, &data_dir, &ignored)) return;
    if (!path_is_within(data_dir, root) && !str_equal(data_dir, path_parent(root))) return;
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        if (!data_dir_holds(data_dir, path_join(arena, root, entries->items[i].path)))
            entries->items[kept++] = entries->items[i];
    }
    entries->count = kept;
}
