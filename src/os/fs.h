/* Files and directories. Every result lives in `arena`; every error names the path and the cause. */
#ifndef OS_FS_H
#define OS_FS_H

#include <sys/stat.h>

#include "base/buf.h"
#include "base/error.h"

typedef enum { FS_MISSING, FS_FILE, FS_DIRECTORY, FS_SYMLINK, FS_OTHER } FsKind;

typedef struct {
    FsKind kind;
    uint64_t size;
    uint64_t inode;
    uint64_t links;
    int64_t modified_ns;
    int64_t changed_ns; /* ctime: unlike the modification time, no program can set it back */
} FsInfo;

typedef struct {
    Str name;
    FsKind kind; /* of the entry itself: a symlink is not followed */
} FsEntry;

typedef VEC(FsEntry) FsEntries;

/* What is at `path`, following symlinks; FS_MISSING, with errno set, when that cannot be told. */
FsInfo fs_info(Str path);
/* The same for the entry itself, relative to an open directory. */
FsInfo fs_info_at(int directory, const char *path);

/* A whole regular file, followed by a NUL. Refuses directories, devices and pipes without waiting on them, and
 * fails with ERROR_LIMIT above `limit` bytes. */
bool fs_read(Arena *arena, Str path, size_t limit, Str *out, Error *err);
/* The same for a `path` inside `directory`, through no symlink: so it cannot be made to lead outside. */
bool fs_read_beneath(Arena *arena, Str directory, Str path, size_t limit, Str *out, Error *err);
/* Opens a regular file for reading under the same rules. The caller closes `*fd`. `info` may be NULL. */
bool fs_open(Str path, int *fd, FsInfo *info, Error *err);
/* Appends what is left in an open file or pipe. `name` is for the error. */
bool fs_read_all(int fd, Str name, size_t limit, Buf *out, Error *err);
/* Writes all of `bytes`. False with errno set. */
bool fs_write_all(int fd, Str bytes);

typedef enum {
    FS_PRIVATE = 1,   /* readable by the user alone; otherwise as the umask says */
    FS_DURABLE = 2,   /* synced to the disk: for what a user cannot regenerate */
    FS_KEEP_MODE = 4, /* with the permissions of the file that it replaces */
} FsWriteFlags;

/* Replaces `path` in one step: a reader sees the old bytes or the new, never a part. A failure also sets errno. */
bool fs_write_atomic(Str path, Str bytes, unsigned flags, Error *err);
/* Makes `path` and its missing parents, for the user alone. */
bool fs_make_directories(Str path, Error *err);
/* The entries of a directory, sorted by name, without "." and "..". */
bool fs_list(Arena *arena, Str path, FsEntries *out, Error *err);

/* The absolute path with "~/" expanded and symlinks resolved. The path must exist. */
bool fs_resolve(Arena *arena, Str path, Str *out, Error *err);
/* The absolute, normalised path with "~/" expanded. The path need not exist. */
Str fs_absolute(Arena *arena, Str path);
/* The user's home directory, or "" when there is none. */
Str fs_home(void);

#endif
