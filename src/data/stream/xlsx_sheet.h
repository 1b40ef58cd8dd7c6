/* One sheet of a workbook as CSV. */
#ifndef DATA_STREAM_XLSX_SHEET_H
#define DATA_STREAM_XLSX_SHEET_H

#include "data/stream/xlsx_values.h"
#include "data/stream/zipped_xml.h"

/* What a workbook's cells refer to by number. */
typedef struct {
    Buf strings; /* end to end */
    VEC(uint32_t) string_ends;
    VEC(ShownAs) styles;
    bool counts_from_1904;
} SheetLookups;

/* Gathers a string from its runs, without the hints on pronunciation. Zeroed at first; pass it every element. */
typedef struct {
    bool is_in_hint;
} RichText;

void rich_text_open(RichText *rich, Str name);
void rich_text_close(RichText *rich, Str name, Str text, Buf *out);

/* Adds a "sep=," line and then the rows to the empty `out`, unless the sheet is empty. Text and dates are quoted, and
 * numbers are not. A formula gives the value that was saved with it. Empty columns at the sides are left out.
 * `*is_table` says that it has several rows and columns. */
bool sheet_to_csv(Zip *zip, Str member, const SheetLookups *lookups, Spool *out, bool *is_table, Error *err);

#endif
