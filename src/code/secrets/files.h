/* The kinds of file that exist to hold secrets. No command shows a line of one. */
#ifndef CODE_SECRETS_FILES_H
#define CODE_SECRETS_FILES_H

#include "base/str.h"

/* By its path from `root`, which is "" for a file that is not on disk. A backup of such a file is one too, and an
 * example of one is not. */
bool secret_file_by_name(Arena *arena, Str root, Str path);
/* Whether a file that is no source code holds a private key. Masking the text changes nothing here. */
bool secret_file_by_text(Str path, Str text);

#endif
