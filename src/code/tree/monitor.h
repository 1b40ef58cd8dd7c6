/* Spares a long-running process the stat of every file: the kernel says which paths changed, and the rest are vouched
 * for. Whatever it might not hear of is checked as before: paths outside the tree or in a directory that cannot be
 * watched, and files with a second hard link. After lost notices, or a directory's move, everything is.
 *
 * Each refresh is monitor_begin, and then unless all is quiet a rescan and monitor_end. */
#ifndef CODE_MONITOR_H
#define CODE_MONITOR_H

#include "code/tree/listing.h"

typedef struct Monitor Monitor;

/* `root` must outlive it. */
Monitor *monitor_new(Str root);
/* Takes NULL. */
void monitor_free(Monitor *monitor);

/* Takes in what has happened, and watches the directories among `known`. True when the last listing still holds. */
bool monitor_begin(Monitor *monitor, const Watches *known);
/* Whether what is at `path` is surely as the last listing saw it. Safe from any thread. Takes NULL. */
bool monitor_vouches(const Monitor *monitor, Str path, bool is_directory);
/* Whether `now` must be made again: it has a new hard link, whose other name no notice tells of. Takes NULL. */
bool monitor_misled(Monitor *monitor, const Listing *now);
/* `now` was made since monitor_begin. */
void monitor_end(Monitor *monitor, const Listing *now);

/* Vouches for nothing in the next listing. Takes NULL. */
void monitor_distrust(Monitor *monitor);

#endif
