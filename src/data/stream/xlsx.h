/* An Excel workbook, whose sheets are converted to CSV when they are first asked for. */
#ifndef DATA_STREAM_XLSX_H
#define DATA_STREAM_XLSX_H

#include "data/stream/input.h"

typedef struct Workbook Workbook;

/* `stored_size` sets how much it may unpack to. Call workbook_close, also after a failure; it takes NULL. */
bool workbook_open(const Spool *spool, uint64_t stored_size, Onlooker onlooker, Workbook **out, Error *err);
void workbook_close(Workbook *workbook);

const StrList *workbook_sheet_names(const Workbook *workbook);

/* `wanted` is a name, in any case and with _ for any other mark, or a number from 1. When it is empty, the sheet is the
 * first visible one that holds a table. The results last as long as the workbook; xlsx_sheet.h has the form of
 * `*csv`. Fails with ERROR_NOT_FOUND when there is no such sheet. */
bool workbook_sheet(Workbook *workbook, Str wanted, Str *name, const Spool **csv, Error *err);

#endif
