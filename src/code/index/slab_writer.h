/* Gives an index's files their n-gram filters: see slabs.h. */
#ifndef CODE_SLAB_WRITER_H
#define CODE_SLAB_WRITER_H

#include "base/buf.h"
#include "base/progress.h"
#include "code/index/store.h"

/* Gathers filters into slabs. Start with `root`, and with `store` inside a write transaction. */
typedef struct {
    Store *store;
    Str root;
    uint32_t last_id;
    Buf descriptions;
    Buf columns;
} SlabWriter;

bool slabs_want_filter(const FileRow *file);

/* Reads the file and appends its filter to `out`, on any thread. It may set FILE_SKIPPED_CLEAN. */
void slabs_make_filter(Str root, FileRow *file, Buf *out);

/* Ahead of slab_writer_finish, only in an index that has no slabs. */
void slab_writer_add(SlabWriter *writer, const FileRow *file, Str filter);

/* Filters those of `files`, as the index now has them, that still lack a filter. It does nothing until enough do to be
 * worth a slab, so an edit costs none. Slabs that are small or mostly dead are then made again from their files, which
 * keeps their number logarithmic. It also sets FILE_SKIPPED_CLEAN, in `files` and in the store. */
void slab_writer_finish(SlabWriter *writer, const FileRows *files, const Progress *progress);

void slab_writer_free(SlabWriter *writer);

#endif
