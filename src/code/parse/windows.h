/* Cuts long runs of lines that belong to no definition into windows, so that every part of every text can be a hit. */
#ifndef CODE_WINDOWS_H
#define CODE_WINDOWS_H

#include "code/parse/outline.h"

/* Windows come after the outline's other symbols. References inside them stay the file's. */
void windows_add(Arena *arena, Str text, Outline *outline);

#endif
