/* One pass over a table's records, whatever the file. A value is decoded only when it is asked for. */
#ifndef DATA_QUERY_PASS_H
#define DATA_QUERY_PASS_H

#include "data/query/table.h"
#include "data/stream/grid_rows.h"
#include "data/stream/json_records.h"

typedef struct {
    Table *table;
    bool is_grid;
    union {
        GridRows grid;
        JsonRecords json;
    };
    bool has_ended;
    int64_t row_number; /* from 1 */
    Buf text;
    Arena scratch;
} Pass;

/* Comes to the first record. `pass` must not move, and every later failure fills `err`. Call pass_close, also after a
 * failure. */
bool pass_open(Pass *pass, Table *table, Error *err);
void pass_close(Pass *pass);
bool pass_next(Pass *pass);

/* The bytes of text that have been passed. */
uint64_t pass_offset(const Pass *pass);

/* A column of the present record, valid until the next call. False when the value does not fit the column's type, and a
 * survey of the whole file would change that. */
bool pass_datum(Pass *pass, Column *column, Datum *out);

#endif
