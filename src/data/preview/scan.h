/* Reads a data file of any size into its shape. */
#ifndef DATA_PREVIEW_SCAN_H
#define DATA_PREVIEW_SCAN_H

#include "data/preview/shape.h"
#include "data/preview/stream.h"
#include "data/read/document.h"

/* JSON Lines and delimited files are arrays, of values and of objects. */
typedef struct {
    Shape shape;
    Dialect dialect;
    uint64_t bytes;
    size_t rows_above; /* the header */
    size_t ragged_rows;
    bool decimal_comma;
    Buf units_row; /* rows that are shown but not counted, or empty */
    Buf total_row;
    bool torn_last_line; /* JSON Lines that ends within a value, as a log that is being written does */
} Scan;

/* Each fills in a Scan that has its shape and kind. Errors give the line and column. */
bool scan_json(Stream *stream, Scan *scan, Error *err);
bool scan_grid(Stream *stream, Scan *scan, Error *err);

static inline void scan_free(Scan *scan) {
    shape_free(&scan->shape);
    buf_free(&scan->units_row);
    buf_free(&scan->total_row);
}

#endif
