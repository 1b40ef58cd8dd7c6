#include "data/query/column.h"

unsigned seen_in_json(const Json *value) {
    switch (value->type) {
    case JSON_NULL: return 0;
    case JSON_NUMBER: break;
    case JSON_STRING: return SEEN_STRING;
    case JSON_ARRAY: return SEEN_ARRAY;
    case JSON_OBJECT: return SEEN_OBJECT;
    default: return SEEN_BOOLEAN;
    }
    for (size_t i = 1; i < value->len; i++) {
        if (!ascii_is_digit(value->start[i])) return SEEN_FRACTION;
    }
    return SEEN_WHOLE;
}

ColumnType type_of_seen(unsigned seen) {
    if (!seen) return COLUMN_UNKNOWN;
    if (seen == SEEN_BOOLEAN) return COLUMN_BOOLEAN;
    if (seen == SEEN_WHOLE) return COLUMN_INTEGER;
    if (!(seen & ~(unsigned)(SEEN_WHOLE | SEEN_FRACTION))) return COLUMN_REAL;
    return seen & (SEEN_BOOLEAN | SEEN_WHOLE | SEEN_FRACTION) ? COLUMN_MIXED : COLUMN_TEXT;
}

/* A few words among numbers must not turn them all into text, where "9" is more than "10". */
static ColumnType type_of_census(const Census *census) {
    const size_t *count = census->of_sort;
    size_t numbers = count[CELL_WHOLE] + count[CELL_FRACTION] + count[CELL_POWER];
    size_t texts = count[CELL_WORDS] + count[CELL_CODE];
    if (census_shows_codes(census)) return COLUMN_TEXT;
    if (numbers > texts + count[CELL_BOOLEAN]) return numbers == count[CELL_WHOLE] ? COLUMN_INTEGER : COLUMN_REAL;
    if (!numbers && count[CELL_BOOLEAN] > texts) return COLUMN_BOOLEAN;
    return numbers || texts ? COLUMN_TEXT : COLUMN_UNKNOWN;
}

ColumnType column_found_type(const Column *column) {
    if (column->place == FROM_KEY) return COLUMN_TEXT;
    return column->place == FROM_CELL ? type_of_census(&column->census) : type_of_seen(column->seen);
}

const char *column_affinity(const Column *column) {
    static const char *const AFFINITIES[] = {
        [COLUMN_UNKNOWN] = "",  [COLUMN_BOOLEAN] = "INTEGER", [COLUMN_INTEGER] = "INTEGER",
        [COLUMN_REAL] = "REAL", [COLUMN_TEXT] = "TEXT",       [COLUMN_MIXED] = "",
    };
    return AFFINITIES[column->type];
}
