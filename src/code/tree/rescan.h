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

#endif
