/* The files of a repository, and all that the list of them depends on. walk.h makes one, and rescan.h keeps it current.
 */
#ifndef CODE_LISTING_H
#define CODE_LISTING_H

#include "base/buf.h"
#include "base/error.h"
#include "code/tree/stamp.h"
#include "os/directory.h"

typedef struct {
    Str path;             /* from the root; followed by a NUL */
    FsKind kind;          /* a directory here is one that was not entered */
    bool changes_unheard; /* it can change with no notice from its directory: see monitor.h */
    Stamp stamp;
} Entry;

/* `now_ns` must be read before `info`. */
Entry entry_of(Str path, FsInfo info, int64_t now_ns);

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

/* The stamp that a watch of `kind` on `path` would have now. `now_ns` must be read before the call. */
Stamp watch_stamp(Directory root, Str path, WatchKind kind, int64_t now_ns);

void watches_encode(const Watches *watches, Buf *out);
/* False when the bytes are damaged. */
bool watches_decode(Arena *arena, Str bytes, Watches *out);

#endif
