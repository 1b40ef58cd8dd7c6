/* The first rows of a query's answer, and how they are written within a budget. */
#ifndef DATA_QUERY_RESULT_H
#define DATA_QUERY_RESULT_H

#include "data/query/table.h"
#include "tokens/count.h"

typedef struct {
    Str name;
    /* For a file's column that is selected as it stands; else NULL. */
    Table *table;
    Column *origin;
} ResultColumn;

typedef struct {
    Arena arena; /* holds all of it */
    VEC(ResultColumn) columns;
    VEC(Datum *) rows;
    size_t row_count; /* with those that were not kept */
    StrList notes;
} Result;

/* Appends a value as JSON. */
void datum_add_json(Buf *out, const Datum *datum);

typedef struct {
    const Tokenizer *tokenizer;
    size_t budget;
    bool json;
    const char *budget_name; /* as the caller would write it */
} ResultStyle;

/* Appends as many rows as fit. Text takes whichever form costs fewest tokens: plain rows, or one of select's encodings.
 * Fails when not even the columns' names fit. */
bool result_write(const Result *result, const ResultStyle *style, Buf *out, Error *err);

#endif
