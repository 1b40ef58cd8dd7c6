/* Documents by section. A section runs from its heading to the next heading of any level, and its parent is the file,
 * so that a hit is the text under one heading and not a whole chapter. */
#ifndef CODE_SECTIONS_H
#define CODE_SECTIONS_H

#include "code/parse/outline.h"

/* Both add to an outline that holds only its file. */
void sections_from_markdown(Arena *arena, Str text, Outline *outline);
void sections_from_rst(Arena *arena, Str text, Outline *outline);

#endif
