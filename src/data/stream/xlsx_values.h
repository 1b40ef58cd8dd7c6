/* A workbook's values as text. It stores a date as a number of days, which only the cell's format tells apart. */
#ifndef DATA_STREAM_XLSX_VALUES_H
#define DATA_STREAM_XLSX_VALUES_H

#include "base/buf.h"

typedef enum { SHOWN_AS_NUMBER, SHOWN_AS_DATE, SHOWN_AS_MOMENT, SHOWN_AS_TIME } ShownAs;

/* For a format that is built in, and for one with a code such as "dd/mm/yyyy". */
ShownAs xlsx_builtin_format(int64_t id);
ShownAs xlsx_custom_format(Str code);

/* Appends 2024-01-31, 2024-01-31 17:05:00 or 17:05:00. False when `days` is outside the calendar. */
bool xlsx_add_date(Buf *out, double days, ShownAs shown, bool counts_from_1904);
/* Appends the shortest JSON that reads back as `value`: a workbook has 1.1 as 1.1000000000000001. */
void xlsx_add_number(Buf *out, double value);
/* Appends text with its escapes, such as _x000D_, applied. */
void xlsx_add_text(Buf *out, Str text);

#endif
