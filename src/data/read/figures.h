/* Numbers as spreadsheets write them in cells: +5, .5, 1,234.5, 1 234,5. Only for describing a file: a sidecar keeps
 * every cell's own text. */
#ifndef DATA_FIGURES_H
#define DATA_FIGURES_H

#include "base/str.h"

/* `*number` is JSON's spelling of it, in `cell` or in `arena`. A code such as 007 is no number. `decimal_comma` settles
 * what 1.234 and 1,234 mean. */
bool figures_read(Arena *arena, Str cell, bool decimal_comma, Str *number);

/* '.' or ',' if the cell is a number that shows which its file uses; else 0. */
char figures_decimal_mark(Str cell);

/* What people and programs write in place of a figure, for str_among. */
#define FIGURES_MISSING "NA N/A n/a #N/A NaN nan null NULL None \\N - ?"

#endif
