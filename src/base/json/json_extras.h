/* What people add to the JSON files that they edit: comments, trailing commas and a BOM. */
#ifndef BASE_JSON_EXTRAS_H
#define BASE_JSON_EXTRAS_H

#include "base/str.h"

/* The length of the comment that starts `text`. 0 when there is none, or it is never closed. */
size_t json_comment_length(Str text);
/* A copy with spaces in their place, so that every value keeps its line and offset. */
Str json_without_extras(Arena *arena, Str text);

#endif
