#include "code/tree/monitor.h"

#include <stdlib.h>

#include "base/hash/int_map.h"
#include "base/hash/map.h"
#include "base/text/path.h"
#include "os/notify.h"

/* The kernel says nothing of a new mount, or of a write through a hard link made elsewhere since the last listing. */
enum { SWEEP_SECONDS = 300 };

typedef enum {
    DIRECTORY_UNHEARD, /* cannot be watched */
    DIRECTORY_NEW,     /* watched, but not listed since */
    DIRECTORY_HEARD,
} Hearing;

struct Monitor {
    Str root;
    uint64_t root_inode;
    int64_t swept_ns;
    bool distrusted; /* until the next listing */
    bool uncovered;  /* the last listing has directories that `directories` lacks */

    Arena arena; /* lasts as long as `notifier` */
    Notifier *notifier;
    Map directories; /* each path's Hearing */
    IntMap numbers;  /* the notifier's numbers, in the order of `paths` */
    StrList paths;

    Arena round;    /* lasts from one monitor_end to the next */
    Watches doubts; /* what no notice would tell of, with its last stamp */
    Map suspects;   /* their paths, and those that notices named; 1 for a file known to have a second link */
};

Monitor *monitor_new(Str root) {
    Monitor *monitor = memory_zeroed(1, sizeof *monitor);
    monitor->root = root;
    return monitor;
}

static void forget_all(Monitor *monitor) {
    notifier_free(monitor->notifier);
    arena_free(&monitor->arena);
    arena_free(&monitor->round);
    *monitor = (Monitor){.root = monitor->root};
}

void monitor_free(Monitor *monitor) {
    if (monitor) forget_all(monitor);
    free(monitor);
}

void monitor_distrust(Monitor *monitor) {
    if (monitor) monitor->distrusted = true;
}

static void suspect(Monitor *monitor, Str path) {
    if (!map_find(&monitor->suspects, path))
        map_add(&monitor->round, &monitor->suspects, str_copy(&monitor->round, path), 0);
}

/* False when the directories' numbers may no longer go with their paths. */
static bool take_notices(Monitor *monitor, bool *any) {
    Arena scratch = {0};
    Notices notices = notifier_read(monitor->notifier, &scratch);
    bool sound = true;
    for (size_t i = 0; sound && i < notices.count; i++) {
        size_t number = int_map_find(&monitor->numbers, (uint64_t)notices.items[i].directory);
        sound = number != INT_MAP_NONE && notices.items[i].name.len;
        if (!sound) break;
        Str directory = monitor->paths.items[number];
        Str path = path_join(&scratch, directory, notices.items[i].name);
        sound = !map_find(&monitor->directories, path);
        suspect(monitor, directory);
        suspect(monitor, path);
    }
    *any = notices.count > 0;
    arena_free(&scratch);
    return sound;
}

static void cover(Monitor *monitor, const Watches *known) {
    Arena scratch = {0};
    for (size_t i = 0; i < known->count; i++) {
        if (known->items[i].kind != WATCH_DIRECTORY || map_find(&monitor->directories, known->items[i].path)) continue;
        Str path = str_copy(&monitor->arena, known->items[i].path);
        int number = notifier_add(monitor->notifier, path_join(&scratch, monitor->root, path).data);
        /* A directory that is mounted twice has one number, and is heard under its first path. */
        bool heard = number >= 0 && int_map_add(&monitor->arena, &monitor->numbers, (uint64_t)number);
        if (heard) vec_push(&monitor->arena, &monitor->paths, path);
        map_add(&monitor->arena, &monitor->directories, path, heard ? DIRECTORY_NEW : DIRECTORY_UNHEARD);
    }
    arena_free(&scratch);
}

/* With no directory heard, the listing does this on every core. */
static bool doubts_hold(const Monitor *monitor) {
    if (!monitor->paths.count) return false;
    int64_t now_ns = clock_wall_ns();
    Directory root;
    if (!directory_open(monitor->root, &root)) return false;
    bool hold = true;
    for (size_t i = 0; hold && i < monitor->doubts.count; i++) {
        const Watch *doubt = &monitor->doubts.items[i];
        hold = stamp_holds(doubt->stamp, watch_stamp(root, doubt->path, doubt->kind, now_ns));
    }
    directory_close(root);
    return hold;
}

bool monitor_begin(Monitor *monitor, const Watches *known) {
    uint64_t root_inode = fs_info(monitor->root).inode;
    bool noticed = false;
    if (!monitor->notifier || root_inode != monitor->root_inode || !take_notices(monitor, &noticed)) {
        forget_all(monitor);
        monitor->root_inode = root_inode;
        monitor->notifier = notifier_new();
        monitor->distrusted = monitor->uncovered = true;
    }
    monitor->distrusted |= clock_steady_ns() - monitor->swept_ns > SWEEP_SECONDS * NS_PER_SECOND;
    if (monitor->uncovered) cover(monitor, known);
    return !noticed && !monitor->distrusted && !monitor->uncovered && doubts_hold(monitor);
}

static bool is_heard(const Monitor *monitor, Str path, bool is_directory) {
    Str directory = is_directory ? path : path_parent(path);
    return map_get(&monitor->directories, directory, DIRECTORY_UNHEARD) == DIRECTORY_HEARD;
}

bool monitor_vouches(const Monitor *monitor, Str path, bool is_directory) {
    return monitor && !monitor->distrusted && is_heard(monitor, path, is_directory) &&
           !map_find(&monitor->suspects, path);
}

bool monitor_misled(Monitor *monitor, const Listing *now) {
    for (size_t i = 0; monitor && !monitor->distrusted && i < now->entries.count; i++) {
        const Entry *entry = &now->entries.items[i];
        bool is_linked = entry->kind == FS_FILE && entry->changes_unheard;
        if (!is_linked || map_get(&monitor->suspects, entry->path, false)) continue;
        monitor->distrusted = true;
        return true;
    }
    return false;
}

static void doubt(Monitor *monitor, Watch watch, bool is_linked) {
    watch.path = str_copy(&monitor->round, watch.path);
    vec_push(&monitor->round, &monitor->doubts, watch);
    map_entry(&monitor->round, &monitor->suspects, watch.path, NULL)->value = is_linked;
}

void monitor_end(Monitor *monitor, const Listing *now) {
    if (monitor->distrusted) monitor->swept_ns = clock_steady_ns();
    monitor->distrusted = monitor->uncovered = false;
    arena_free(&monitor->round);
    monitor->doubts = (Watches){0};
    monitor->suspects = (Map){0};
    for (size_t i = 0; i < monitor->directories.entries.count; i++) {
        size_t *hearing = &monitor->directories.entries.items[i].value;
        if (*hearing == DIRECTORY_NEW) *hearing = DIRECTORY_HEARD;
    }
    for (size_t i = 0; i < now->watches.count; i++) {
        Watch watch = now->watches.items[i];
        bool is_directory = watch.kind == WATCH_DIRECTORY;
        monitor->uncovered |= is_directory && !map_find(&monitor->directories, watch.path);
        if (watch.stamp == STAMP_UNSETTLED || !is_heard(monitor, watch.path, is_directory))
            doubt(monitor, watch, false);
    }
    for (size_t i = 0; i < now->entries.count; i++) {
        const Entry *entry = &now->entries.items[i];
        if (entry->changes_unheard || entry->stamp == STAMP_UNSETTLED || !is_heard(monitor, entry->path, false))
            doubt(monitor, (Watch){entry->path, WATCH_RULES, entry->stamp}, entry->changes_unheard);
    }
}
