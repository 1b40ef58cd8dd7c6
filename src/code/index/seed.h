/* Starts a new index as a copy of one that has mostly the same files: another worktree's, a clone's, that of the
 * folder before it was moved, or its own in a read-only data directory. The update that follows then parses only the
 * files that differ. */
#ifndef CODE_SEED_H
#define CODE_SEED_H

#include "code/index/store.h"
#include "code/tree/listing.h"

/* `store` is empty and in a write transaction. False, with `store` still empty, when no index in `data_dir` will do. */
bool seed_index(Store *store, StoreState *state, Str data_dir, const Entries *entries);

#endif
