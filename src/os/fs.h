/* Files and directories, by their paths. file.h has open files.
 *
 * Every result lives in `arena`, and every Error names the path and the cause. A function that fails and takes no Error
 * leaves the cause for error_system, which must be the next call. */
#ifndef OS_FS_H
#define OS_FS_H

#include "base/buf.h"
#include "base/error.h"
#include "os/fs_info.h"

typedef struct {
    Str name;
    FsKind kind; /* of the entry itself: a symlink is not followed */
} FsEntry;

typedef VEC(FsEntry) FsEntries;

/* Looking */

/* What is at `path`, following symlinks; FS_MISSING also when that cannot be told. */
FsInfo fs_info(Str path);
/* The same for the entry itself: a symlink is not followed. */
FsInfo fs_entry_info(Str path);
/* Whether there is surely nothing at `path`, as opposed to something that cannot be reached. */
bool fs_is_gone(Str path);

typedef enum { FS_READ = 1, FS_WRITE = 2, FS_RUN = 4 /* a directory is entered */ } FsAccess;

/* Whether the permissions let this user do all of `access`. A sandbox may still refuse. */
bool fs_allows(Str path, unsigned access);
/* The entries of a directory, sorted by name, without "." and "..". */
bool fs_list(Arena *arena, Str path, FsEntries *out, Error *err);
/* Where a symlink points, as it is written. */
bool fs_read_link(Arena *arena, Str path, Str *out);

/* The absolute path with "~/" expanded and symlinks resolved. The path must exist. */
bool fs_resolve(Arena *arena, Str path, Str *out, Error *err);
/* The absolute, normalised path with "~/" expanded. The path need not exist. */
Str fs_absolute(Arena *arena, Str path);
/* For a thread that works for another process: in those two, its relative paths start from the absolute `folder`,
 * which must last until "" ends that. */
void fs_adopt_folder(Str folder);
/* The user's home directory, or "" when there is none. */
Str fs_home(void);
/* The absolute path of the folder for temporary files. */
Str fs_temporary_folder(Arena *arena);

/* Whole files */

/* A whole regular file, followed by a NUL. Refuses directories, devices and pipes without waiting on them, and
 * fails with ERROR_LIMIT above `limit` bytes. */
bool fs_read(Arena *arena, Str path, size_t limit, Str *out, Error *err);
/* The same for a `path` inside `directory`, through no symlink: so it cannot be made to lead outside. */
bool fs_read_beneath(Arena *arena, Str directory, Str path, size_t limit, Str *out, Error *err);
/* Up to `most` bytes from the start of a regular file. `info` may be NULL. */
bool fs_read_start(Arena *arena, Str path, size_t most, Str *out, FsInfo *info, Error *err);

typedef enum {
    FS_PRIVATE = 1,   /* readable by the user alone; otherwise as the umask says */
    FS_DURABLE = 2,   /* synced to the disk: for what a user cannot regenerate */
    FS_KEEP_MODE = 4, /* with the permissions of the file that it replaces */
} FsWriteFlags;

/* Replaces `path` in one step: a reader sees the old bytes or the new, never a part. A failure also leaves its cause
 * for error_system. */
bool fs_write_atomic(Str path, Str bytes, unsigned flags, Error *err);

/* Changing */

/* Makes `path` and its missing parents, for the user alone. */
bool fs_make_directories(Str path, Error *err);
/* The same with the permissions that the umask gives: for folders of the user's project. */
bool fs_make_shared_directories(Str path, Error *err);
/* Makes a new directory for the user alone. Its path is `prefix` and six more characters. */
bool fs_make_scratch(Arena *arena, Str prefix, Str *out);
/* Makes `link` point to `target`. */
bool fs_make_link(Str target, Str link);
/* Replaces whatever file is at `to`. */
bool fs_rename(Str from, Str to);
/* Gives `path` the permissions of `model`, and its owner too when the superuser does it. */
bool fs_copy_permissions(Str model, Str path);
/* Sets `used_ns` to now, which many file systems do not do when a file is read. */
void fs_mark_used(Str path);

/* Removes a file or a symlink. */
bool fs_remove(Str path);
/* Removes a directory if it is empty. */
bool fs_remove_directory(Str path);
/* Removes as much of a tree as it can. Symlinks are removed, never followed. */
void fs_remove_tree(Str path);

/* Changes the working directory of the whole process. */
bool fs_enter(Str path);

#endif
