#include "data/query/spellings.h"

#include "base/hash/hash.h"
#include "base/hash/int_map.h"
#include "data/query/pass.h"

enum { EXACT_DIGITS = 15 };

/* Whether printing the value surely gives this text back. */
static bool is_plainly_spelled(Str number) {
    number = str_skip(number, number.data[0] == '-');
    if (number.len > EXACT_DIGITS + 1 || str_starts(number, S("0.0000"))) return false;
    if (str_find_char(number, '.') == STR_NONE) return false;
    if (str_find_char(number, 'e') != STR_NONE || str_find_char(number, 'E') != STR_NONE) return false;
    return !str_ends(number, S("0")) || str_ends(number, S(".0"));
}

void spellings_remember(Column *column, const Datum *datum) {
    Given *given = &column->given;
    given->types |= 1U << datum->type;
    if (!column->is_selected) return;
    given->last = *datum;
    if (datum->type != DATUM_REAL) return;
    given->has_odd_spelling = given->has_odd_spelling || !is_plainly_spelled(datum->text);
    given->last_spelling.len = 0;
    buf_add(&given->last_spelling, datum->text);
}

/* Values that SQL cannot tell apart have one key. */
static uint64_t key_of(const Datum *datum, uint64_t seed) {
    double number = datum->type == DATUM_REAL ? datum->real : (double)datum->integer;
    if (datum->type == DATUM_NULL) return hash64_seeded(S(""), ~seed);
    if (datum->type >= DATUM_TEXT) return hash64_seeded(datum->text, seed);
    number += 0.0; /* which makes 0 of -0 */
    return hash64_seeded((Str){(const char *)&number, sizeof number}, seed + 1);
}

/* After a UNION, a 1 may be a count from elsewhere. */
static bool may_be_boolean(const ResultColumn *column, const Datum *datum) {
    return datum->type == DATUM_INTEGER && (datum->integer == 0 || datum->integer == 1) && !datum->text.len &&
           column_gave(column->origin, DATUM_BOOLEAN) && !column->table->statement->is_compound;
}

static bool may_be_json(const ResultColumn *column, const Datum *datum) {
    bool opens = str_starts(datum->text, S("[")) || str_starts(datum->text, S("{"));
    return datum->type == DATUM_TEXT && opens && column_gave(column->origin, DATUM_JSON);
}

void spellings_recall(Result *result, const ResultColumn *column, Datum *datum) {
    if (!column->origin || !column->table->open_scans) return;
    const Given *given = &column->origin->given;
    if (datum->type == DATUM_REAL && given->last.type == DATUM_REAL && given->last.real == datum->real)
        datum->text = str_copy(&result->arena, buf_str(&given->last_spelling));
    if (datum->type != DATUM_INTEGER || given->last.integer != datum->integer) return;
    if (given->last.type == DATUM_BOOLEAN && may_be_boolean(column, datum)) datum->type = DATUM_BOOLEAN;
    /* Any spelling marks it as known to be a number. */
    if (given->last.type == DATUM_INTEGER) datum->text = S("known");
}

static bool is_in_doubt(const ResultColumn *column, const Datum *datum) {
    const Column *origin = column->origin;
    if (datum->type == DATUM_REAL) return !datum->text.len && origin->given.has_odd_spelling;
    if (may_be_boolean(column, datum)) return column_gave(origin, DATUM_INTEGER);
    return may_be_json(column, datum) && column_gave(origin, DATUM_TEXT);
}

static void restore_type(Result *result, const ResultColumn *column, Datum *datum) {
    const Json *value;
    Error ignored;
    if (may_be_boolean(column, datum)) datum->type = DATUM_BOOLEAN;
    if (may_be_json(column, datum) && json_parse(&result->arena, S(""), datum->text, &value, &ignored))
        datum->type = DATUM_JSON;
}

/* A value in doubt is sought under two keys: alone, and with the rest of its row, which tells 1.1 from 1.10. */
typedef struct {
    Datum *datum;
    Column *origin;
    size_t alone;
    size_t in_row;
} Doubt;

typedef struct {
    Datum datum;       /* null until one is found */
    bool is_contested; /* another has another form */
} Found;

typedef struct {
    Result *result;
    Table *table;
    VEC(Doubt) doubts;
    IntMap keys;
    VEC(Found) found; /* for each key */
    bool *has_doubts; /* for each column of the result */
} Search;

static size_t number_key(Search *search, uint64_t key) {
    size_t number = int_map_number(&search->result->arena, &search->keys, key);
    if (number == search->found.count) vec_push(&search->result->arena, &search->found, (Found){0});
    return number;
}

static void gather_row(Search *search, Datum *row) {
    Result *result = search->result;
    uint64_t row_key = 0;
    for (size_t i = 0; i < result->columns.count; i++) {
        if (result->columns.items[i].table == search->table) row_key = key_of(&row[i], row_key);
    }
    for (size_t i = 0; i < result->columns.count; i++) {
        const ResultColumn *column = &result->columns.items[i];
        if (column->table != search->table) continue;
        if (!is_in_doubt(column, &row[i])) {
            restore_type(result, column, &row[i]);
            continue;
        }
        Doubt doubt = {&row[i], column->origin, .in_row = number_key(search, row_key + i + 1)};
        doubt.alone = number_key(search, key_of(&row[i], 2 * i));
        search->has_doubts[i] = true;
        vec_push(&result->arena, &search->doubts, doubt);
    }
}

static uint64_t key_of_record(const Search *search, Pass *pass) {
    uint64_t key = 0;
    for (size_t i = 0; i < search->result->columns.count; i++) {
        const ResultColumn *column = &search->result->columns.items[i];
        Datum datum;
        if (column->table != search->table) continue;
        pass_datum(pass, column->origin, &datum);
        key = key_of(&datum, key);
    }
    return key;
}

static void offer(Search *search, size_t number, Pass *pass, Column *origin) {
    if (number == INT_MAP_NONE) return;
    Found *found = &search->found.items[number];
    Datum datum;
    pass_datum(pass, origin, &datum);
    if (found->datum.type == DATUM_NULL) {
        found->datum = datum;
        found->datum.text = str_copy(&search->result->arena, datum.text);
    }
    found->is_contested |= datum.type != found->datum.type || !str_equal(datum.text, found->datum.text);
}

static void search_record(Search *search, Pass *pass) {
    for (size_t i = 0; i < search->result->columns.count; i++) {
        Column *origin = search->result->columns.items[i].origin;
        Datum datum;
        if (!search->has_doubts[i]) continue;
        pass_datum(pass, origin, &datum);
        size_t alone = int_map_find(&search->keys, key_of(&datum, 2 * i));
        if (alone == INT_MAP_NONE) continue;
        offer(search, alone, pass, origin);
        offer(search, int_map_find(&search->keys, key_of_record(search, pass) + i + 1), pass, origin);
    }
}

static bool restore_from(Result *result, Table *table, Error *err) {
    Search search = {result, table, .has_doubts = ARENA_NEW(&result->arena, bool, result->columns.count)};
    for (size_t i = 0; i < result->rows.count; i++) gather_row(&search, result->rows.items[i]);
    if (!search.doubts.count) return true;
    Pass pass;
    bool ok = pass_open(&pass, table, err);
    for (; ok && !pass.has_ended; ok = pass_next(&pass)) search_record(&search, &pass);
    pass_close(&pass);
    for (size_t i = 0; i < search.doubts.count; i++) {
        Doubt doubt = search.doubts.items[i];
        Found found = search.found.items[doubt.in_row];
        if (found.datum.type == DATUM_NULL) found = search.found.items[doubt.alone];
        /* Better SQL's own form than another row's. */
        doubt.origin->given.has_lost_forms |= found.is_contested;
        if (found.datum.type != DATUM_NULL && !found.is_contested) *doubt.datum = found.datum;
    }
    return ok;
}

bool spellings_restore(Result *result, const Tables *tables, Error *err) {
    for (size_t i = 0; i < tables->count; i++) {
        if (!restore_from(result, tables->items[i], err)) return false;
    }
    return true;
}
