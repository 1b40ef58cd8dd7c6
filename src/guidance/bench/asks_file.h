/* Reading asks.md: what its writer, asks_append.c, needs beyond asks.h. */
#ifndef GUIDANCE_ASKS_FILE_H
#define GUIDANCE_ASKS_FILE_H

#include "guidance/bench/asks.h"

/* As asks_parse, but a block that is still blank is kept, with no text. */
bool asks_parse_with_blanks(Arena *arena, Str name, Str text, const Catalog *catalog, AskList *out, Error *err);
/* Whether a line of an ask's text needs a backslash before it to stay text, as does such a line that has one. */
bool asks_line_needs_escape(Arena *arena, Str line);

#endif
