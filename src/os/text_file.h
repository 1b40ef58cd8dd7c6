/* A text file as a person saved it, read into one plain form. */
#ifndef OS_TEXT_FILE_H
#define OS_TEXT_FILE_H

#include "base/error.h"

/* `bytes` as UTF-8 with LF line ends and no byte order mark, in `arena` or in `bytes`. Fails, naming `name`, when they
 * are not text. */
bool text_file_decode(Arena *arena, Str name, Str bytes, Str *out, Error *err);
/* The same for a whole file of at most `limit` bytes. */
bool text_file_read(Arena *arena, Str path, size_t limit, Str *out, Error *err);

#endif
