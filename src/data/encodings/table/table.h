/* table: winnow's own format. Records become rows at any depth; the rest is an outline with few quotes.
 *
 * Every value stays whole and literal, either on its record's line or beside its name in a heading above that line.
 * docs/reference/formats.md has the grammar. */
#ifndef DATA_ENCODINGS_TABLE_TABLE_H
#define DATA_ENCODINGS_TABLE_TABLE_H

#include "data/encodings/encoding.h"

bool table_encode(Encoder *encoder);
bool table_decode(Decoder *decoder);

/* In order of preference. */
#define TABLE_DELIMITERS ",\t|;"
#define TABLE_KEY_COLUMN "(key)"
#define TABLE_TEXT_MARK ":str"
#define TABLE_ORDER "@order="
#define TABLE_ALL_ROWS "# all "
#define TABLE_NEXT_ROWS "# next "

#endif
