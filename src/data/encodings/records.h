/* Lays the values of an array or object out as rows and columns. */
#ifndef DATA_RECORDS_H
#define DATA_RECORDS_H

#include "data/read/members.h"

/* The first item of an array of objects that all have the same keys in the same order, none twice; otherwise NULL. */
const Json *records_uniform(Arena *arena, const Json *array);

typedef struct Field Field;

/* A key that the rows share: a column, or an object whose keys are fields in turn. */
struct Field {
    const Json *key;
    const Field *parent; /* NULL at the top */
    Field *children;
    size_t child_count;
    size_t width;     /* the columns that it covers */
    size_t filled_in; /* the last row that had it, plus one */
};

/* A member of a row that has no column: its key is rare, or its value is of another shape. */
typedef struct {
    const Field *parent;
    const Json *key; /* its value follows */
    size_t position; /* the column that it comes just before; their number if it comes last */
} Extra;

typedef struct {
    const Json *value;
    uint32_t first_extra;
    uint32_t extra_count;
    uint32_t first_span;
    uint32_t span_count; /* 0 when its keys are in the order of the columns */
} Row;

/* Columns whose keys follow one another in a row, as far as it has them. */
typedef struct {
    uint32_t first;
    uint32_t last;
} ColumnSpan;

typedef struct {
    Row *rows;
    size_t row_count;
    VEC(const Field *) columns;
    /* Row by row, how far each cell is on the tape from `container`; 0 where the key is absent. NULL when every row is
     * a JSON_ROW, whose cells are in order already. */
    uint32_t *cells;
    const Json *container;
    VEC(Extra) extras;
    VEC(ColumnSpan) spans; /* the order of the keys in each row that has its own */
} Records;

typedef struct {
    /* Every key gets a column and every object is opened, whether or not that saves anything. */
    bool exhaustive;
    size_t columns_max;
    size_t opened_max;         /* nested objects are opened only while the columns stay within this */
    size_t filled_percent_min; /* of the cells */
    /* Unless NULL, the tokens that a value saves on lines of its own. A key whose values gain so gets no column. */
    size_t (*block_gain)(const void *context, const Json *value);
    const void *context;
} RecordRules;

/* False when the values share too little to make a table. The result lives in `arena`. */
bool records_lay_out(Arena *arena, const Json *container, const RecordRules *rules, Records *out);

/* Only an object with members has cells. */
static inline bool is_record(const Json *value) { return has_keys(value) && value->span > 1; }

/* NULL where the key is absent. */
static inline const Json *records_cell(const Records *records, size_t row, size_t column) {
    if (!records->cells) return records->rows[row].value + 1 + column;
    uint32_t distance = records->cells[row * records->columns.count + column];
    return distance ? records->container + distance : NULL;
}

/* Gives each row that is no record the cells of a neighbour. */
void records_fill_other_rows(Records *records);

#endif
