/* The kinds of file that ripgrep's --type names. */
#ifndef CODE_GREP_FILE_TYPES_H
#define CODE_GREP_FILE_TYPES_H

#include "base/error.h"

/* Appends the globs that the names of such files match. Fails with ERROR_USAGE, listing the known types. */
bool file_type_add_globs(Arena *arena, Str type, StrList *globs, Error *err);

#endif
