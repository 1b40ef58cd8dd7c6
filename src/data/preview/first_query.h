/* The query that a preview ends with: it runs as it stands, and shows how the file's columns are named. */
#ifndef DATA_PREVIEW_FIRST_QUERY_H
#define DATA_PREVIEW_FIRST_QUERY_H

#include "data/preview/view.h"

/* A shell's command, or the query tool's arguments, in `arena`. `format` is what the user chose, or empty. The result
 * is empty when a command cannot show the file's name on one line. */
Str first_query(Arena *arena, const View *view, Str format, bool is_for_tool);

#endif
