/* Lets SQLite read a Table straight from its file.
 *
 * A table that finds it needs a survey or a copy says so in its own fields, and fails the statement. */
#ifndef DATA_QUERY_VIRTUAL_TABLE_H
#define DATA_QUERY_VIRTUAL_TABLE_H

#include <sqlite3.h>

#include "data/query/table.h"

/* Its one argument is the table's position among `tables`. */
#define VIRTUAL_TABLE_MODULE "winnow_records"

typedef struct {
    const Tables *tables;
    Error *err;
    bool has_failed; /* a table has filled `err` */
    bool has_copies;
} TableHost;

bool virtual_table_register(sqlite3 *handle, TableHost *host);

/* Appends the columns as CREATE TABLE takes them, in brackets. Only a virtual table can hide some. */
void virtual_table_add_columns(Buf *sql, const Table *table, bool may_hide);

#endif
