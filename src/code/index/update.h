/* Writes the differences between a listing and an index. */
#ifndef CODE_UPDATE_H
#define CODE_UPDATE_H

#include "base/progress.h"
#include "code/index/early_filters.h"
#include "code/index/store.h"
#include "code/tree/listing.h"

typedef struct {
    size_t indexed; /* files that are new or changed */
    size_t removed;
    size_t nodes; /* in the indexed files */
    size_t edges;
} UpdateCounts;

/* Files that are in no folder, for an index to take in place of a listing of its root. It goes on holding those that it
 * was given before, but a view shows only these. */
typedef struct {
    Entries entries; /* sorted by path. A stamp stands for the content. */
    Content (*read)(void *context, Arena *arena, Str path);
    void *context;
    bool shows_all; /* the view shows those from before too */
} GivenFiles;

typedef struct {
    Arena *arena; /* for what `files` point to */
    Store *store; /* inside a write transaction */
    StoreState *state;
    const FileRows *known;
    const Entries *entries;
    const Progress *progress;
    const GivenFiles *given; /* or NULL */
    EarlyFilters *early;     /* or NULL. It is offered each row as that is written. */
    FileRow *files;          /* given with room for each entry's row, and filled */
    UpdateCounts counts;
} Update;

/* One bad file never fails it. Failures of the store are left for store_end to report. */
bool update_apply(Update *update, Error *err);

#endif
