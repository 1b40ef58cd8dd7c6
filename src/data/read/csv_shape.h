/* How a delimited file is laid out, as far as its first records tell.
 *
 * `verify` reads a report's sources again, so a file that a release has selected must keep the delimiter, the rows
 * above and the header that it was given. */
#ifndef DATA_CSV_SHAPE_H
#define DATA_CSV_SHAPE_H

#include "data/read/dialect.h"

typedef struct {
    char delimiter;
    size_t rows_above;  /* records before the header: a "sep=" line, titles, blank lines, names of groups of columns */
    bool no_header;     /* the record after those is data */
    bool has_row_names; /* each row starts with a cell that the header does not name, as R writes it */
    bool units_row;     /* the record under the header gives the units of the columns of numbers */
    bool decimal_comma; /* as in 1.234,5 */
} CsvShape;

/* Of `dialect`, only the kind and `literal_quotes` are read. */
CsvShape csv_sniff(Str text, const Dialect *dialect);

#endif
