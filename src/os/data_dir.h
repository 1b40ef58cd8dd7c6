/* The data directory: where winnow writes when it may not write there, and how its files stay out of a user's tree.
 *
 * `data_dir` is absolute and need not exist. `folder` is the part of it that the caller means to write in, such as
 * "code". Results live in `arena`. */
#ifndef OS_DATA_DIR_H
#define OS_DATA_DIR_H

#include "base/error.h"

/* The start of the name of a scratch folder in the data directory. */
#define DATA_DIR_SCRATCH "eval-winnow-"

/* Whether writing there is forbidden: by a sandbox, a read-only disk or permissions. Writes nothing. A path that is
 * merely wrong, such as one through a file, is not forbidden: it fails when it is used. */
bool data_dir_is_read_only(Arena *arena, Str data_dir, const char *folder);

/* The temporary folder that an earlier call made to stand in for `data_dir`, or "". It is laid out in the same way. */
Str data_dir_stand_in(Arena *arena, Str data_dir);

/* `data_dir` unless it is read-only; else its stand-in, which is made if need be; else "", as nothing can be written.
 * Call data_dir_prepare on the result before writing. */
Str data_dir_for_writing(Arena *arena, Str data_dir, const char *folder);

/* Makes the directory, and has git ignore winnow's files in it and no others. */
bool data_dir_prepare(Arena *arena, Str data_dir, Error *err);

/* Whether the absolute `path` is something that winnow stores under `data_dir`. The user's own files may lie in the
 * same folders. Cheap enough to ask of every file in a tree. */
bool data_dir_holds(Str data_dir, Str path);

#endif
