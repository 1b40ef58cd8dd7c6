/* Reads directories under the ignore rules, for rescan.c. */
#ifndef CODE_WALK_H
#define CODE_WALK_H

#include "base/hash/map.h"
#include "code/tree/ignore.h"
#include "code/tree/listing.h"
#include "os/directory.h"

typedef struct {
    Arena *arena;
    Str root;
    Directory directory; /* the root, open */
    int64_t now_ns;
    bool without_stamps; /* of entries */
    Listing *out;        /* entries are appended in no order, and may repeat */
} Walk;

/* Lists the whole tree into an empty listing. */
bool walk_all(Walk *walk, Error *err);

/* Adds what is new in the `changed` directories to a listing that is otherwise current. False when that cannot be done
 * in part, because the rules may have changed. */
bool walk_changed(Walk *walk, const StrList *changed);

/* Whether the files that git tracks though ignored are still the ones that the listing watches. */
bool walk_tracked_are_same(Walk *walk, Stamp index_before);

#endif
