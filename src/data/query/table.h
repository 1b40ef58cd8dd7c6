/* A file's records as a table.
 *
 * Its columns and their types come from a survey of the file's start. When a query meets a record that does not fit
 * them, the whole file is surveyed and the query starts again. So most queries read a file once. */
#ifndef DATA_QUERY_TABLE_H
#define DATA_QUERY_TABLE_H

#include "data/query/column.h"
#include "data/query/statement.h"
#include "data/stream/source.h"

typedef VEC(Column *) Columns;

/* What the user says of the files, in place of guesses. */
typedef struct {
    StrList text_columns;
    HeaderRow header;
    /* The two parameters, as the caller would write them. */
    const char *text_name;
    const char *header_name;
} Corrections;

/* What passes over the file have noticed. */
typedef struct {
    bool torn_last_line;
    bool decimal_comma;
    size_t overlong_rows;
    bool has_no_header;
    Str units_row;
    Str total_row;
} Oddities;

typedef struct {
    Arena *arena;
    const Statement *statement;
    const Corrections *corrections;
    Str name;
    Source source;
    Str chosen_part;     /* the path or sheet, when winnow chose it */
    StrList other_parts; /* that it could have chosen */

    Column record; /* its members are a row's cells, or an object's members */
    Column key;
    Column value;
    size_t column_count;
    bool is_wholly_surveyed;

    Columns declared;
    const Column *last_visible;
    bool leaves_out_columns; /* from a * */

    bool meets_boolean_text; /* the statement has a 'true' or 'false' that stayed text */
    bool needs_survey;
    bool needs_copy; /* SQLite has begun to read it again, as it would for every row of another table */
    StrList lookups; /* the columns by which SQLite would look rows up, each set as SQL */
    size_t open_scans;
    Oddities oddities;
} Table;

typedef VEC(Table *) Tables;

/* Chooses `declared`, with names and types, from what surveys have found. */
void table_declare(Table *table);
/* Clears what the last run was given. It also releases the table's only memory outside its arena. */
void table_forget_run(Table *table);

/* NULL when there is none. */
Column *table_find_column(const Table *table, Str name);
Table *tables_find(const Tables *tables, Str name);

#endif
