/* Where indexes live: DATA_DIR/code/ID.sqlite. Each file names its own repository, so the folder is the registry and
 * cannot disagree with what is in it. Deleting a file forgets that repository. */
#ifndef CODE_REGISTRY_H
#define CODE_REGISTRY_H

#include "code/index/store.h"

/* Sixteen hex digits from a repository's real path. */
Str registry_id(Arena *arena, Str root);

/* The index's path in `data_dir`, whether or not it is there. */
Str registry_path(Arena *arena, Str data_dir, Str root);

bool registry_is_read_only(Arena *arena, Str data_dir);

/* Where an index is brought up to date. */
typedef struct {
    Str path;
    bool in_memory; /* nothing can be written; `path` is then the index to start from, or "" */
} IndexPlace;

/* In `data_dir`, with its folder made; where that is read-only, in its stand-in; failing that, in memory. */
bool registry_prepare(Arena *arena, Str data_dir, Str root, IndexPlace *out, Error *err);

typedef struct {
    Str id;
    Str path;
    uint64_t bytes;
    StoreState state;
    FileRows files;      /* after registry_read_files */
    const char *problem; /* why it cannot be read, or NULL */
} Registered;

typedef VEC(Registered) Registry;

/* The indexes whose id starts with `prefix`, as they were last written, newest first. A read-only data directory's
 * stand-in counts too, and of a repository that is in both the newer index is given. */
Registry registry_list(Arena *arena, Str data_dir, Str prefix);

/* False while the repository's first index is missing or unfinished, or would have to be built anew. True for one that
 * cannot be read, since opening it will mend it or say what is wrong. */
bool registry_has_index(Arena *arena, Str data_dir, Str root);

/* Deletes each index whose repository is gone and has not changed for two weeks: agents make and remove many worktrees.
 * One that cannot be read, as a later version's, stays. */
void registry_delete_orphans(Arena *arena, Str data_dir);

/* Sets `files`, or `problem`. */
void registry_read_files(Arena *arena, Registered *index);

#endif
