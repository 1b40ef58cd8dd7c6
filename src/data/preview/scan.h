/* Reads a data file of any size into its shape. */
#ifndef DATA_PREVIEW_SCAN_H
#define DATA_PREVIEW_SCAN_H

#include "data/preview/shape.h"
#include "data/stream/source.h"

/* JSON Lines, delimited files and the records at a path are arrays. */
typedef struct {
    Shape shape;
    Source *source;
    Dialect dialect;
    size_t rows_above; /* the header */
    size_t ragged_rows;
    bool decimal_comma;
    Buf units_row; /* rows that are shown but not counted, or empty */
    Buf total_row;
    bool torn_last_line; /* JSON Lines that ends within a value, as a log that is being written does */
} Scan;

/* Errors give the line and column. Call scan_free, also after a failure. */
bool scan_source(Source *source, Scan *scan, Error *err);
/* Takes a zeroed one. */
void scan_free(Scan *scan);

/* For scan_source. Each fills in a Scan that has its source, its dialect and an empty shape. */
bool scan_json(Scan *scan, Error *err);
bool scan_grid(Scan *scan, Error *err);

#endif
