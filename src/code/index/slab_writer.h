/* Gives an index's files their n-gram filters: see slabs.h. */
#ifndef CODE_SLAB_WRITER_H
#define CODE_SLAB_WRITER_H

#include "base/progress.h"
#include "code/index/store.h"

/* Inside a write transaction, with `files` as the index now has them. It does nothing until enough files lack a filter
 * to be worth a slab, so an edit costs none. Slabs that are small or mostly dead are then made again from their files,
 * which keeps their number logarithmic. It also sets FILE_SKIPPED_CLEAN, in `files` and in the store. */
void slabs_update(Store *store, Str root, const FileRows *files, const Progress *progress);

#endif
