/* Brings an index up to date with its directory. */
#ifndef CODE_REFRESH_H
#define CODE_REFRESH_H

#include "code/index/update.h"

/* One state of an index. */
typedef struct {
    StoreState state;
    FileRows files;
    UpdateCounts counts; /* what the refresh changed */
} Snapshot;

/* On success a read transaction is open on `store`, and it sees `out`. When nothing changed, nothing is written and no
 * writer is waited for. Otherwise all changes are one transaction, so an interrupted refresh leaves the last state. */
bool refresh_index(Arena *arena, Store *store, Str root, const Progress *progress, Snapshot *out, Error *err);

#endif
