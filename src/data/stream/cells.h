/* What the cells of a delimited file hold, one by one and as a column. */
#ifndef DATA_STREAM_CELLS_H
#define DATA_STREAM_CELLS_H

#include "base/str.h"

typedef enum {
    CELL_BLANK,
    CELL_NOT_AVAILABLE, /* NA, null, #DIV/0! */
    CELL_BOOLEAN,
    CELL_WHOLE,
    CELL_FRACTION,
    CELL_POWER, /* 2E5: a number among numbers, but as often a hash or a code */
    CELL_CODE,  /* 007, a41f09c, +4712345678, or more digits than 64 bits hold */
    CELL_WORDS,
    CELL_SORTS,
} CellSort;

static inline bool cell_is_number(CellSort sort) { return sort >= CELL_WHOLE && sort <= CELL_POWER; }

/* `*number` is JSON's spelling of a number, in `cell` or in `arena`. */
CellSort cell_sort(Arena *arena, Str cell, bool decimal_comma, Str *number);
/* The same for a cell that is known to be no number. */
CellSort cell_sort_of_text(Str cell);

/* As figures_read, but takes a unit or a currency before or after the number: "$1,200", "12.5 %", "3 kg". */
bool cell_read_amount(Arena *arena, Str cell, bool decimal_comma, Str *number);
/* The nearest double to JSON's spelling of a number. */
double number_value(Str number);

/* Zeroed for no cells. */
typedef struct {
    size_t of_sort[CELL_SORTS];
} Census;

/* Whether even the cells that look like numbers are codes. */
bool census_shows_codes(const Census *census);

#endif
