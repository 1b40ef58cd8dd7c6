/* Finds the fewest lines to remove from one text, and to add to it, to get another. */
#ifndef CODE_REVIEW_LINE_DIFF_H
#define CODE_REVIEW_LINE_DIFF_H

#include "base/str.h"

/* Both arrays go by line number, and have an empty entry before the first line and after the last. */
typedef struct {
    Str *text; /* without line ends */
    bool *is_changed;
    uint32_t count;
} DiffLines;

/* The result lives in `arena` and points into `text`. */
DiffLines line_diff_split(Arena *arena, Str text);

/* Sets `is_changed` on both sides, so that the lines which are left are equal. Where thousands of lines have moved, it
 * may mark more than the fewest. */
void line_diff(DiffLines *before, DiffLines *after);

#endif
