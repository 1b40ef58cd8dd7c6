#include "data/query/pass.h"

#include "base/text/utf8.h"
#include "data/read/spelling.h"

enum { EXAMPLE_BYTES = 30 };

/* Up to it, a double holds every whole number. */
#define EXACT_WHOLE_MAX (INT64_C(1) << 53)

bool pass_open(Pass *pass, Table *table, Error *err) {
    *pass = (Pass){.table = table, .is_grid = source_is_grid(&table->source)};
    if (!pass->is_grid) return json_records_open(&pass->json, &table->source, err) && pass_next(pass);
    if (!grid_rows_open(&pass->grid, &table->source, err)) return false;
    table->oddities.decimal_comma = pass->grid.shape.decimal_comma;
    table->oddities.has_no_header = pass->grid.shape.no_header && !table->source.header.is_given;
    table->oddities.units_row = str_copy(table->arena, buf_str(&pass->grid.units_row));
    return pass_next(pass);
}

void pass_close(Pass *pass) {
    Oddities *oddities = &pass->table->oddities;
    if (pass->is_grid) {
        oddities->overlong_rows = MAX(oddities->overlong_rows, pass->grid.overlong_rows);
        if (pass->grid.total_row.len)
            oddities->total_row = str_copy(pass->table->arena, buf_str(&pass->grid.total_row));
        grid_rows_close(&pass->grid);
    } else {
        oddities->torn_last_line |= pass->json.torn_last_line;
        json_records_close(&pass->json);
    }
    buf_free(&pass->text);
    arena_free(&pass->scratch);
}

bool pass_next(Pass *pass) {
    bool found = false;
    bool ok = pass->is_grid ? grid_rows_next(&pass->grid, &found) : json_records_next(&pass->json);
    pass->has_ended = !ok || (pass->is_grid ? !found : !pass->json.record);
    pass->row_number++;
    return ok;
}

uint64_t pass_offset(const Pass *pass) {
    return stream_offset(pass->is_grid ? &pass->grid.stream : &pass->json.stream);
}

static Datum datum_of_number(Column *column, Str number, bool is_whole) {
    Datum datum = {DATUM_INTEGER, .text = number};
    bool is_integer = is_whole && str_to_int(number, &datum.integer);
    column->given.has_huge_integer |= is_whole && !is_integer;
    bool is_exact_as_real = datum.integer >= -EXACT_WHOLE_MAX && datum.integer <= EXACT_WHOLE_MAX;
    bool is_minus_zero = !datum.integer && number.data[0] == '-';
    if (is_integer && !is_minus_zero && (column->type != COLUMN_REAL || !is_exact_as_real)) return datum;
    return (Datum){DATUM_REAL, .real = number_value(number), .text = number};
}

static void keep_example(const Pass *pass, Str *example, Str text) {
    if (!example->len) *example = str_copy(pass->table->arena, utf8_truncate(str_trim(text), EXAMPLE_BYTES));
}

static bool cell_fits(ColumnType type, CellSort sort) {
    if (sort == CELL_BLANK || sort == CELL_NOT_AVAILABLE || type == COLUMN_REAL) return true;
    if (type == COLUMN_INTEGER) return sort == CELL_WHOLE || sort == CELL_WORDS || sort == CELL_BOOLEAN;
    return type == COLUMN_BOOLEAN && (sort == CELL_BOOLEAN || sort == CELL_WORDS);
}

static bool is_long_integer(Str text) {
    return spelling_is_literal(text) && str_find_char(text, 'e') == STR_NONE && str_find_char(text, 'E') == STR_NONE;
}

/* 101,205 may be a list; and where semicolons divide the cells, 1.200 may be twelve hundred. */
static void watch_marks(const Pass *pass, Given *given, Str text, CellSort sort) {
    if (pass->grid.shape.decimal_comma) return;
    bool has_thousands = sort == CELL_WHOLE && str_find_char(text, ',') != STR_NONE;
    bool may_have_them =
        pass->grid.shape.delimiter == ';' && str_skip(text, str_find_last(text, '.')).len == strlen(".000");
    if (has_thousands || may_have_them) {
        keep_example(pass, &given->grouped, text);
    } else if (sort == CELL_FRACTION) {
        given->has_plain_fraction = true;
    }
}

static bool cell_datum(Pass *pass, Column *column, Datum *out) {
    bool holds_numbers = column->type == COLUMN_INTEGER || column->type == COLUMN_REAL;
    Str text = grid_rows_text(&pass->grid, column->position);
    Str number;
    CellSort sort =
        column->type == COLUMN_TEXT ? CELL_WORDS : grid_rows_sort(&pass->grid, column->position, text, &number);
    /* A number that a sheet holds as text counts as one among numbers. */
    if (sort == CELL_WORDS && holds_numbers && pass->table->source.sheet.len)
        sort = cell_sort(&pass->scratch, text, false, &number);
    /* Among fractions, a whole number that is too long for 64 bits is no code. */
    if (sort == CELL_CODE && column->type == COLUMN_REAL && is_long_integer(number)) sort = CELL_WHOLE;
    if (cell_is_number(sort)) {
        if (number.len != text.len || pass->grid.shape.delimiter == ';') watch_marks(pass, &column->given, text, sort);
        *out = datum_of_number(column, number, sort == CELL_WHOLE);
        return cell_fits(column->type, sort);
    }
    *out = (Datum){text.len && sort != CELL_BLANK ? DATUM_TEXT : DATUM_NULL, .text = text};
    if (column->type == COLUMN_TEXT || sort == CELL_BLANK) return true;
    if (column->type == COLUMN_BOOLEAN && sort == CELL_BOOLEAN) {
        *out = (Datum){DATUM_BOOLEAN, .integer = ascii_lower(str_trim(text).data[0]) == 't'};
    } else if (column->type == COLUMN_UNKNOWN) {
        /* Whether NA is a word or a gap depends on what else the column holds. */
        return false;
    } else if (sort == CELL_NOT_AVAILABLE) {
        keep_example(pass, &column->given.not_available, text);
        out->type = DATUM_NULL;
    } else {
        keep_example(pass, &column->given.stray_text, text);
    }
    return cell_fits(column->type, sort);
}

/* The last member of that name, as most readers take it. Few keys have escapes, so those are tried second. */
static const Json *find_member(Pass *pass, const Json *object, Str key) {
    if (!json_is(object, JSON_OBJECT)) return NULL;
    const Json *found = NULL;
    const Json *end = object + object->span;
    bool has_backslash = str_find_char(key, '\\') != STR_NONE;
    for (const Json *member = object + 1; member < end && !has_backslash; member += 1 + member[1].span) {
        if (str_equal(spelling_body(member), key)) found = member + 1;
    }
    if (found || str_find_char(json_source(object), '\\') == STR_NONE) return found;
    JSON_EACH (member, object) {
        if (str_equal(json_text(&pass->scratch, member), key)) found = member + 1;
    }
    return found;
}

static const Json *find_value(Pass *pass, const Column *column) {
    const Json *record = pass->json.record;
    if (!column) return record;
    if (column->place == FROM_RECORD) return record->type == JSON_OBJECT ? NULL : record;
    return find_member(pass, find_value(pass, column->parent), column->key);
}

static bool json_datum(Pass *pass, Column *column, Datum *out) {
    const Json *value = find_value(pass, column);
    unsigned seen = value ? seen_in_json(value) : 0;
    if (!seen) {
        *out = (Datum){.type = DATUM_NULL};
    } else if (seen == SEEN_STRING) {
        *out = (Datum){DATUM_TEXT, .text = json_text(&pass->scratch, value)};
    } else if (column->is_kept_as_text && seen < SEEN_STRING) {
        *out = (Datum){DATUM_TEXT, .text = json_source(value)};
    } else if (seen == SEEN_BOOLEAN) {
        *out = (Datum){DATUM_BOOLEAN, .integer = value->type == JSON_TRUE};
    } else if (value->type == JSON_NUMBER) {
        *out = datum_of_number(column, json_source(value), seen == SEEN_WHOLE);
    } else {
        pass->text.len = 0;
        spelling_add_value(&pass->text, value);
        *out = (Datum){DATUM_JSON, .text = buf_str(&pass->text)};
    }
    return column->is_kept_as_text || type_of_seen(column->seen | seen) == column->type;
}

bool pass_datum(Pass *pass, Column *column, Datum *out) {
    if (pass->scratch.blocks) arena_free(&pass->scratch);
    if (column->place == FROM_KEY) {
        *out = (Datum){pass->json.has_key ? DATUM_TEXT : DATUM_NULL, .text = buf_str(&pass->json.key)};
        return true;
    }
    bool fits = pass->is_grid ? cell_datum(pass, column, out) : json_datum(pass, column, out);
    return fits || pass->table->is_wholly_surveyed;
}
