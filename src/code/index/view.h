/* An open index, with the tables that every query of it needs. A command opens one for its query. A server keeps them
 * between queries, so that one which follows no change reads neither the tree nor the list of files. */
#ifndef CODE_VIEW_H
#define CODE_VIEW_H

#include "base/compress.h"
#include "base/hash/int_map.h"
#include "code/index/refresh.h"
#include "code/index/registry.h"
#include "terms/terms.h"
#include "tokens/count.h"

/* A file's position in `View.files`. */
typedef uint32_t FileIndex;
#define NO_FILE UINT32_MAX

typedef struct LoadedFile LoadedFile;
typedef struct KeptLinks KeptLinks;

/* What queries have read of files, by their path and content, so that nothing here goes stale. */
typedef struct {
    Arena arena;
    IntMap keys;
    VEC(LoadedFile *) files;
    KeptLinks *links; /* see pack/links.c. These depend on every file, so any change drops them. */
} FileCache;

/* What ranking has worked out about a file from its place among the others. Zero until it has. */
typedef struct {
    double priors[2]; /* for a query that is not about tests, and one that is */
    size_t users;     /* plus one */
} FileNotes;

/* Everything here lasts until the next view_refresh. */
typedef struct {
    Str data_dir;
    IndexPlace place;
    Str root;
    Store *store;
    FileRows files; /* the indexed ones, sorted by path */
    FileRows skipped_files;
    Segments segments;
    size_t symbols; /* in all files */
    size_t terms;
    Compressor compressor;
    Stemmer *stemmer;
    TokenCounter counter; /* for o200k_base */
    FileNotes *notes;     /* by FileIndex */
    FileCache cache;
    LoadedFile **loaded; /* by FileIndex: those of `cache` that have been asked for */

    Arena own;    /* `data_dir`, `place` and `root` */
    Arena tables; /* the rest, replaced with the snapshot */
    Snapshot snapshot;
    FileIndex *positions; /* by file id, plus one */
    FileIndex *by_name;   /* see view_first_named */
    FileIndex *same_name;
    Monitor *monitor;
    uint64_t inode;
} View;

/* With `watched`, changes are learnt from the kernel. Fails as store_open does. */
bool view_open(Str data_dir, Str root, IndexPlace place, bool watched, View **out, Error *err);
/* Takes NULL. */
void view_close(View *view);
/* False when the index has been deleted or replaced since it was opened. */
bool view_is_attached(const View *view);

/* Brings the index up to date, and begins a read transaction. `may_seed` is as in Refresh. After a failure, close it.
 */
bool view_refresh(View *view, bool may_seed, const Progress *progress, UpdateCounts *changes, Error *err);
/* For when a file turned out not to match the index: the next refresh trusts nothing. */
void view_distrust(View *view);

/* NO_FILE for a file that has been changed or deleted. */
static inline FileIndex view_file_of_id(const View *view, uint32_t id) {
    return id < view->snapshot.state.next_id ? view->positions[id] - 1 : NO_FILE;
}

/* In path order, the files whose name without its directory may be `name`; check each. Both end with NO_FILE. */
FileIndex view_first_named(View *view, Str name);
static inline FileIndex view_next_named(const View *view, FileIndex file) { return view->same_name[file] - 1; }

#endif
