/* Where indexes live: DATA_DIR/code/ID.sqlite. Each file names its own repository, so the folder is the registry and
 * cannot disagree with what is in it. Deleting a file forgets that repository. */
#ifndef CODE_REGISTRY_H
#define CODE_REGISTRY_H

#include "code/index/store.h"

/* Sixteen hex digits from a repository's real path. */
Str registry_id(Arena *arena, Str root);

/* Makes a folder of the data directory, which may be inside a repository, so that git and the index ignore it. */
bool registry_make_folder(Arena *arena, Str folder, Error *err);
/* The index's path, with its folder made. */
bool registry_prepare(Arena *arena, Str data_dir, Str root, Str *path, Error *err);

typedef struct {
    Str id;
    Str path;
    uint64_t bytes;
    StoreState state;
    FileRows files;      /* after registry_read_files */
    const char *problem; /* why it cannot be read, or NULL */
} Registered;

typedef VEC(Registered) Registry;

/* The indexes whose id starts with `prefix`, as they were last written, newest first. */
Registry registry_list(Arena *arena, Str data_dir, Str prefix);

/* Deletes each index whose repository is gone and has not changed for two weeks: agents make and remove many worktrees.
 * One that cannot be read, as a later version's, stays. */
void registry_delete_orphans(Arena *arena, Str data_dir);

/* Sets `files`, or `problem`. */
void registry_read_files(Arena *arena, Registered *index);

#endif
