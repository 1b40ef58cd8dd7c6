/* The rows of data in a delimited file or a sheet, one at a time.
 *
 * Titles, the header, a row of units, blank rows and a last row of totals are not data. */
#ifndef DATA_STREAM_GRID_ROWS_H
#define DATA_STREAM_GRID_ROWS_H

#include "data/read/csv.h"
#include "data/read/csv_shape.h"
#include "data/stream/cells.h"
#include "data/stream/source.h"
#include "data/stream/stream.h"

typedef struct {
    CsvShape shape;
    StrList names; /* as the header has them, or 1, 2, 3 */
    CsvReader csv; /* its cells are the last row's */
    size_t ragged_rows;
    size_t overlong_rows; /* those of them with a value beyond the header's last name */
    Buf units_row;        /* abridged, or empty */
    Buf total_row;

    Source *source;
    Stream stream;
    Error *err;
    Arena arena;
    Arena scratch;    /* for one row */
    bool is_padded;   /* a space follows each delimiter */
    bool is_pending;  /* the row in `csv` has not been given yet */
    bool adds_totals; /* this reader checks a row of totals for another */
} GridRows;

/* Reads the header. `rows` must not move, and every later failure fills `err`. Call grid_rows_close, also after a
 * failure. */
bool grid_rows_open(GridRows *rows, Source *source, Error *err);
void grid_rows_close(GridRows *rows);

/* `*found` is false at the end. */
bool grid_rows_next(GridRows *rows, bool *found);

/* Of the last row, and valid until the next. A cell that the row lacks is empty. */
Str grid_rows_text(GridRows *rows, size_t column);
/* `text` is that cell's. */
CellSort grid_rows_sort(GridRows *rows, size_t column, Str text, Str *number);
/* Appends the row as a line of the file, with "…" where it is cut. */
void grid_rows_add_abridged(GridRows *rows, Buf *out);

#endif
