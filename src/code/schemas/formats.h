/* The formats whose files have entries: schemas, stylesheets and config. None is a Language, so the rules for secrets,
 * sizes and ranking treat their files as text. Each has a reader in this folder and a row in formats.c. */
#ifndef CODE_SCHEMAS_FORMATS_H
#define CODE_SCHEMAS_FORMATS_H

#include "code/parse/outline.h"

/* The name of the file's format. NULL for any other file, and for one whose entries would only mislead: a lock file,
 * a translation, test data, or a migration that undoes another. */
const char *schema_format_of(Str path);

/* Appends the entries of `text` to an outline that is otherwise complete. Does nothing for another format. */
void schema_add_entries(Arena *arena, Str format, Str text, Outline *outline);

#endif
