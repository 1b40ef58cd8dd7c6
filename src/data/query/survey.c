#include "data/query/survey.h"

#include "base/limits.h"
#include "base/text/utf8.h"

enum {
    START_BYTES = 1 << 20,
    /* Past these, a field is followed only if the statement names it. */
    NESTED_MEMBERS_MAX = 500,
    COLUMNS_MAX = 10000,
    PATH_BYTES_MAX = 1000,
    TEXTS_TRIED = 100,
    EXAMPLE_BYTES = 30,
    YEAR_DIGITS = 4,
};

static Column *add_member(Table *table, Column *parent, Str key, Str path) {
    Column *column = ARENA_NEW(table->arena, Column, 1);
    *column = (Column){.place = FROM_MEMBER,
                       .position = parent->members.count,
                       .parent = parent == &table->record ? NULL : parent,
                       .key = str_copy(table->arena, key),
                       .path = str_copy(table->arena, path)};
    map_add(table->arena, &parent->member_numbers, column->key, parent->members.count);
    vec_push(table->arena, &parent->members, column);
    table->column_count++;
    return column;
}

/* NULL for one that is not followed. */
static Column *find_or_add_member(Pass *pass, Column *parent, Str key) {
    Table *table = pass->table;
    const MapEntry *known = map_find(&parent->member_numbers, key);
    if (known) return parent->members.items[known->value];
    bool is_top = parent == &table->record;
    Str path = is_top ? key : str_format(&pass->scratch, "%.*s.%.*s", STR_ARG(parent->path), STR_ARG(key));
    bool has_room = parent->members.count < (is_top ? LIMIT_QUERY_COLUMNS : NESTED_MEMBERS_MAX) &&
                    (is_top || table->column_count < COLUMNS_MAX) && path.len <= PATH_BYTES_MAX;
    if (has_room || statement_use_of(table->statement, path)) return add_member(table, parent, key, path);
    parent->has_more_members = true;
    return NULL;
}

static bool is_date_without_year_first(Str text) {
    size_t first_mark = 0;
    while (first_mark < text.len && ascii_is_digit(text.data[first_mark])) first_mark++;
    if (!first_mark || first_mark >= YEAR_DIGITS || first_mark == text.len) return false;
    char mark = text.data[first_mark];
    return (mark == '/' || mark == '.' || mark == '-') && str_count(text, mark) == 2;
}

static void try_text(Pass *pass, Column *column, Str text) {
    Str number;
    if (!text.len) return;
    column->texts_tried++;
    if (ascii_is_alpha(text.data[0])) return;
    bool is_amount = cell_read_amount(&pass->scratch, text, pass->table->oddities.decimal_comma, &number);
    if (!is_amount && !is_date_without_year_first(text)) return;
    if (!column->texts_of_figures++)
        column->figures_example = str_copy(pass->table->arena, utf8_truncate(text, EXAMPLE_BYTES));
}

static void add_json(Pass *pass, Column *column, const Json *value) {
    column->values++;
    column->seen |= seen_in_json(value);
    if (value->type == JSON_STRING && column->texts_tried < TEXTS_TRIED)
        try_text(pass, column, json_text(&pass->scratch, value));
    if (value->type != JSON_OBJECT) return;
    column->objects++;
    JSON_EACH (key, value) {
        Column *member = find_or_add_member(pass, column, json_text(&pass->scratch, key));
        if (member) add_json(pass, member, key + 1);
    }
}

static void add_cells(Pass *pass) {
    const Column *row = &pass->table->record;
    for (size_t i = 0; i < row->members.count; i++) {
        Column *column = row->members.items[i];
        Str number;
        if (!column->is_used) continue;
        Str text = grid_rows_text(&pass->grid, i);
        column->census.of_sort[grid_rows_sort(&pass->grid, i, text, &number)]++;
        if (column->texts_tried < TEXTS_TRIED) try_text(pass, column, text);
    }
}

bool survey_record(Pass *pass) {
    Table *table = pass->table;
    size_t columns_before = table->column_count + (table->value.values > 0);
    arena_free(&pass->scratch);
    if (pass->is_grid) {
        add_cells(pass);
    } else {
        const Json *record = pass->json.record;
        table->key.values += pass->json.has_key;
        add_json(pass, record->type == JSON_OBJECT ? &table->record : &table->value, record);
    }
    return table->column_count + (table->value.values > 0) > columns_before;
}

static void start_anew(Table *table) {
    table_forget_run(table);
    table->declared.count = table->column_count = 0;
    table->record = (Column){0};
    table->key = (Column){.place = FROM_KEY, .path = S("key")};
    table->value = (Column){.place = FROM_RECORD, .path = S("value")};
    table->oddities = (Oddities){0};
}

static void add_header(Table *table, const StrList *names) {
    for (size_t i = 0; i < names->count; i++) {
        Column *column = add_member(table, &table->record, names->items[i], names->items[i]);
        column->place = FROM_CELL;
        column->is_used = true;
    }
}

static bool survey_until(Table *table, uint64_t end, Error *err) {
    Pass pass;
    bool ok = pass_open(&pass, table, err);
    if (ok && pass.is_grid && !table->column_count) add_header(table, &pass.grid.names);
    for (; ok && !pass.has_ended; ok = pass_next(&pass)) {
        survey_record(&pass);
        if (pass_offset(&pass) >= end) break;
    }
    table->is_wholly_surveyed = ok && pass.has_ended;
    pass_close(&pass);
    return ok;
}

static bool survey(Table *table, uint64_t end, Error *err) {
    for (bool is_done = false; !is_done;) {
        if (source_wants_retry(&table->source)) start_anew(table);
        is_done = survey_until(table, end, err);
        if (!is_done && !table->source.was_misread) return false;
    }
    table->needs_survey = false;
    table_declare(table);
    return true;
}

bool survey_start(Table *table, Error *err) {
    start_anew(table);
    if (!survey(table, START_BYTES, err)) return false;
    for (size_t i = 0; i < table->record.members.count; i++) table->record.members.items[i]->is_used = false;
    return true;
}

bool survey_whole(Table *table, Error *err) {
    for (size_t i = 0; i < table->record.members.count; i++) {
        Column *column = table->record.members.items[i];
        if (column->is_used) column->census = (Census){0};
    }
    return survey(table, UINT64_MAX, err);
}
