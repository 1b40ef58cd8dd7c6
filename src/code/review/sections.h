/* Sorts a file's removed and added lines under the definitions that they belong to. */
#ifndef CODE_REVIEW_SECTIONS_H
#define CODE_REVIEW_SECTIONS_H

#include "code/review/changed_file.h"

/* Sets `sections`, in the order of the file, from its versions' changed lines and outlines. They point at the file,
 * which must not move afterwards. */
void sections_build(Arena *arena, ChangedFile *file);

/* "Class.method", as node_label has it; "" for symbol 0. */
Str sections_label(Arena *arena, const Outline *outline, uint32_t symbol);

#endif
