/* File paths as text. Nothing here touches the file system. Results point into the argument or live in `arena`. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/str.h"

/* "c.tar.gz" for "a/b/c.tar.gz". */
Str path_name(Str path);
/* "a/b" for "a/b/c"; "" for "c"; "/" for "/c". */
Str path_parent(Str path);
/* "gz" for "c.tar.gz"; "" for "Makefile" and ".gitignore". */
Str path_extension(Str path);
/* "a/c.tar" for "a/c.tar.gz". */
Str path_without_extension(Str path);

/* `name` under `directory`; `name` alone when it is absolute or `directory` is empty. Followed by a NUL. */
Str path_join(Arena *arena, Str directory, Str name);
/* Without ".", doubled or trailing slashes, and with each ".." applied where there is a part to drop. */
Str path_normalize(Arena *arena, Str path);

/* Whether `path` is `directory` or lies under it. Both must be normalised. "" holds every relative path. */
bool path_is_within(Str path, Str directory);
/* Whether `path` ends in the whole parts `suffix`. */
bool path_ends_with(Str path, Str suffix);

#endif
