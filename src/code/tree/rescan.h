/* Brings a listing up to date from metadata.
 *
 * That takes one stat for each file and directory; a directory is read again only when it changed, and the whole tree
 * only when the ignore rules did. */
#ifndef CODE_RESCAN_H
#define CODE_RESCAN_H

#include "code/tree/listing.h"
#include "code/tree/monitor.h"

/* `known` is an earlier result, or empty; its entries need only their paths and stamps. Symlinks are listed and never
 * followed. What `monitor` vouches for is not looked at; it may be NULL. */
bool rescan_tree(Arena *arena, Str root, const Listing *known, const Monitor *monitor, Listing *out, Error *err);

/* The same entries, for a reader that keeps nothing: they have no stamps, so no file needs a stat. */
bool list_tree(Arena *arena, Str root, Entries *out, Error *err);

/* Takes out what winnow stores. Ignore rules hide that too, but a tree that is also the data directory has such rules
 * only if it is in git. */
void drop_stored_data(Arena *arena, Str data_dir, Str root, Entries *entries);

#endif
