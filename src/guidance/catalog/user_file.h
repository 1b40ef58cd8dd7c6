/* Editing a file that is the user's: only when it is writable and UTF-8, in one step, and keeping its permissions and
 * any link to it. */
#ifndef GUIDANCE_USER_FILE_H
#define GUIDANCE_USER_FILE_H

#include "base/error.h"

typedef struct {
    Str path; /* with links resolved */
    Str bytes;
} UserFile;

/* Errors call the file `name`. With `may_create`, one that is missing is empty. The result lives in `arena`. */
bool user_file_open(Arena *arena, Str path, Str name, size_t limit, bool may_create, UserFile *out, Error *err);
bool user_file_replace(const UserFile *file, Str bytes, Error *err);

/* Fails, naming `name`, unless `bytes` are UTF-8: a piece put into any other encoding would spoil it. */
bool user_file_check(Arena *arena, Str name, Str bytes, Error *err);
/* The line end that the file has already. */
const char *user_file_line_end(Str bytes);

#endif
