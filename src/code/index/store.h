/* One repository's index in one SQLite file. All of the code job's SQL is behind this header.
 *
 * Any number of processes read beside one writer, and each transaction sees one whole state of the index. Reading and
 * writing happen only between store_begin and store_end. A failure is remembered, and makes every later call do
 * nothing and return nothing, so callers check once: with store_end, or store_check. Results live in the arena given.
 */
#ifndef CODE_STORE_H
#define CODE_STORE_H

#include "base/error.h"
#include "code/index/file_row.h"
#include "code/index/store_state.h"

typedef struct Store Store;

/* After an index's path, names the file of history/commits.h. */
#define STORE_COMMITS_ENDING "-commits"
/* A writer that works at a low priority keeps a file of this ending. Whoever has to wait deletes it, to hurry it. */
#define STORE_UNHURRIED_ENDING "-unhurried"

/* The postings of some files, written together and never changed. */
typedef struct {
    uint32_t id;
    uint64_t bytes;
    uint32_t first_file; /* the range of file ids that it holds */
    uint32_t last_file;
    uint32_t files; /* how many it held when it was written */
} Segment;

typedef VEC(Segment) Segments;

/* Creates the file if it is missing. Refuses one written by a later release, and leaves it as it is. */
bool store_open(Str path, Store **out, Error *err);
/* The same, where the file may be read-only. Only for reading. */
bool store_open_to_read(Str path, Store **out, Error *err);
/* An index in memory. It starts as the one at `base`, if that can be read: outlines and blocks are read from there when
 * they are needed, and the file is never written. Once another process writes it, this store reports damage. */
bool store_open_in_memory(Str base, Store **out, Error *err);
/* Empty for an index in memory. */
Str store_path(const Store *store);
/* Rolls back what is unfinished. Deletes an index that turns out not to fit its disk. Takes NULL. */
void store_close(Store *store);
/* Empties a damaged file in place, in a way that is safe while others have it open; failing that, replaces it. */
void store_reset(Str path);
/* Whether another connection is in the middle of writing the file. Does not wait. */
bool store_is_held(Str path);
/* For a process that is ending: from now on, no store waits for another writer. */
void store_stop_waiting(void);
/* Deletes the file with its log and its commits. */
void store_delete(Arena *arena, Str path);

typedef enum { STORE_READ, STORE_WRITE } StoreMode;

/* A writer waits for the one before it, for as long as that is seen to write. */
void store_begin(Store *store, StoreMode mode);
/* Commits, or after a failure rolls back. */
bool store_end(Store *store, Error *err);
/* False after a failure; ERROR_DAMAGED when the file is at fault, and ERROR_LIMIT when a stalled process holds it. */
bool store_check(const Store *store, Error *err);
/* For a caller that finds a blob unreadable. */
void store_report_damage(Store *store, const char *what);

StoreState store_state(Store *store, Arena *arena);
/* Whether nothing has been written since `state` was read or put. */
bool store_is_at(Store *store, const StoreState *state);
void store_put_state(Store *store, const StoreState *state);
/* Removes every file, outline, segment and slab. */
void store_clear(Store *store);

/* Fills an empty index with the files, outlines and segments of `from`, which is in a read transaction. */
void store_copy(Store *store, Store *from);

/* The content hash of one file; 0 when it is not indexed. */
uint64_t store_file_hash(Store *store, Str path);
/* Sorted by path. */
FileRows store_files(Store *store, Arena *arena);
void store_put_file(Store *store, const FileRow *file);
void store_delete_file(Store *store, Str path);

/* Empty when there is none. Outlines outlive their files for a while, so that a branch switch parses nothing twice. */
Str store_outline(Store *store, Arena *arena, uint64_t hash);
void store_put_outline(Store *store, uint64_t hash, Str bytes);
void store_delete_unused_outlines(Store *store);

/* Oldest first. */
Segments store_segments(Store *store, Arena *arena);
/* An id that no segment has. */
uint32_t store_new_segment(Store *store);
void store_put_segment(Store *store, const Segment *segment);
/* With its blocks. */
void store_delete_segment(Store *store, uint32_t segment);

/* A segment is a run of blocks, each named by the last key in it. */
void store_put_block(Store *store, uint32_t segment, uint64_t last_key, Str bytes);
/* The first block whose last key is at least `*key`, and sets `*key` to that. Empty when there is none. The bytes are
 * valid until the next call on the store. */
Str store_block(Store *store, uint32_t segment, uint64_t *key);

/* The n-gram filters of some files: see slabs.h. An index in memory has only those of its base, and takes no others. */
typedef struct {
    uint32_t id;
    Str columns;
} StoredSlab;

typedef VEC(StoredSlab) StoredSlabs;

/* Oldest first. */
StoredSlabs store_slabs(Store *store, Arena *arena);
void store_put_slab(Store *store, const StoredSlab *slab);
/* With its rows. */
void store_delete_slab(Store *store, uint32_t slab);
void store_put_slab_row(Store *store, uint32_t slab, uint32_t row, Str bytes);
/* Empty when there is none. The bytes are valid until the next call on the store. */
Str store_slab_row(Store *store, uint32_t slab, uint32_t row);

#endif
