/* The files of a repository, kept current from metadata.
 *
 * A listing remembers what it depends on. Bringing it up to date takes one stat for each file and directory; a
 * directory is read again only when it changed, and the whole tree only when the ignore rules did. */
#ifndef CODE_LISTING_H
#define CODE_LISTING_H

#include "base/buf.h"
#include "base/error.h"
#include "code/tree/stamp.h"

typedef struct {
    Str path;             /* from the root; followed by a NUL */
    FsKind kind;          /* a directory here is one that was not entered */
    bool changes_unheard; /* it can change with no notice from its directory: see monitor.h */
    Stamp stamp;
} Entry;

static inline Entry entry_of(Str path, FsInfo info, int64_t now_ns) {
    return (Entry){path, info.kind, info.kind == FS_DIRECTORY || info.links > 1, stamp_of(info, now_ns)};
}

typedef enum {
    WATCH_DIRECTORY, /* listed again when it changes */
    WATCH_RULES,     /* an ignore or config file, present or not */
    WATCH_GIT_INDEX,
    WATCH_CHECKOUT, /* a nested .git; only its presence matters */
    WATCH_TRACKED,  /* a file that git tracks although it is ignored; only its presence matters */
    WATCH_KINDS,
} WatchKind;

typedef struct {
    Str path; /* from the root, or absolute; followed by a NUL */
    WatchKind kind;
    Stamp stamp;
} Watch;

typedef VEC(Entry) Entries;
typedef VEC(Watch) Watches;

typedef struct {
    Entries entries; /* sorted by path */
    Watches watches;
} Listing;

typedef struct Monitor Monitor;

/* `known` is an earlier result, or empty; its entries need only their paths and stamps. Symlinks are listed and never
 * followed. What `monitor` vouches for is not looked at; it may be NULL. */
bool listing_refresh(Arena *arena, Str root, const Listing *known, const Monitor *monitor, Listing *out, Error *err);

void watches_encode(const Watches *watches, Buf *out);
/* False when the bytes are damaged. */
bool watches_decode(Arena *arena, Str bytes, Watches *out);

#endif
