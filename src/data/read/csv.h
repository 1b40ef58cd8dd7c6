/* Delimited text (RFC 4180), one record at a time. A record ends with LF, CRLF or CR. */
#ifndef DATA_CSV_H
#define DATA_CSV_H

#include "base/buf.h"

typedef struct {
    Str text; /* without its own quotes; those inside a quoted cell are still doubled */
    bool quoted;
} CsvCell;

/* Fill in the first four. */
typedef struct {
    Arena *arena; /* holds `cells` */
    Str text;
    char delimiter;
    bool literal_quotes; /* a quote is a character like any other, as in plain TSV */
    size_t at;
    VEC(CsvCell) cells;  /* of the last record; a blank line has none */
    const char *problem; /* why the last record could not be read; `at` is the place */
    bool cut_short;      /* the last record, or the attempt at it, ran into the end of the text */
} CsvReader;

/* False at the end of the text, and on a problem. */
bool csv_next(CsvReader *reader);
/* The cell's value, in the source or in `arena`. */
Str csv_cell_text(Arena *arena, CsvCell cell);

/* Appends a cell, in quotes if it needs them or `quote` is set. */
void csv_add_cell(Buf *out, Str text, char delimiter, bool quote);

#endif
