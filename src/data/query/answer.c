#include "data/query/answer.h"

#include "base/limits.h"
#include "data/query/spellings.h"

/* An encoding may say in one line what many rows repeat, so more is kept than would fit as it is. */
enum { KEPT_TIMES_BUDGET = 3 };

static void find_columns(const Tables *tables, sqlite3_stmt *statement, Result *result) {
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        ResultColumn column = {.name = str_copy(&result->arena, str_from(sqlite3_column_name(statement, i)))};
        Table *table = tables_find(tables, str_from(sqlite3_column_table_name(statement, i)));
        if (table) column.origin = table_find_column(table, str_from(sqlite3_column_origin_name(statement, i)));
        if (column.origin) {
            column.table = table;
            column.origin->is_selected = true;
        }
        vec_push(&result->arena, &result->columns, column);
    }
}

static Datum datum_at(Arena *arena, sqlite3_stmt *statement, int index) {
    switch (sqlite3_column_type(statement, index)) {
    case SQLITE_NULL: return (Datum){.type = DATUM_NULL};
    case SQLITE_INTEGER: return (Datum){DATUM_INTEGER, .integer = sqlite3_column_int64(statement, index)};
    case SQLITE_FLOAT: return (Datum){DATUM_REAL, .real = sqlite3_column_double(statement, index)};
    default: break;
    }
    const char *text = (const char *)sqlite3_column_text(statement, index);
    size_t len = text ? (size_t)sqlite3_column_bytes(statement, index) : 0;
    return (Datum){DATUM_TEXT, .text = str_copy(arena, (Str){text, len})};
}

/* Returns about what the row costs, or something over `room`. */
static size_t keep_row(sqlite3_stmt *statement, TokenCounter *counter, size_t room, Result *result) {
    Datum *row = ARENA_NEW(&result->arena, Datum, result->columns.count);
    size_t tokens = 0;
    for (size_t i = 0; i < result->columns.count; i++) {
        row[i] = datum_at(&result->arena, statement, (int)i);
        tokens += 1 + token_counter_count_up_to(counter, row[i].text, room);
        spellings_recall(result, &result->columns.items[i], &row[i]);
    }
    vec_push(&result->arena, &result->rows, row);
    return tokens;
}

static bool is_streaming(const Tables *tables) {
    for (size_t i = 0; i < tables->count; i++) {
        if (tables->items[i]->open_scans) return true;
    }
    return false;
}

/* Counting anew decodes only what decides whether a row is there, and not every column of every row. */
static bool count_rows(Database *database, const char *sql, Result *result) {
    sqlite3_stmt *count = NULL;
    bool ok =
        sqlite3_prepare_v2(database->handle, sql, -1, &count, NULL) == SQLITE_OK && sqlite3_step(count) == SQLITE_ROW;
    if (ok) result->row_count = MAX(result->row_count, (size_t)sqlite3_column_int64(count, 0));
    ok = ok || database_fail(database);
    sqlite3_finalize(count);
    return ok;
}

bool answer_collect(Database *database, sqlite3_stmt *statement, const ResultStyle *style, Result *result) {
    const Tables *tables = database->host.tables;
    TokenCounter counter = token_counter_new(style->tokenizer, 0);
    size_t room = KEPT_TIMES_BUDGET * style->budget;
    int status;
    find_columns(tables, statement, result);
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        result->row_count++;
        if (room && result->arena.total < LIMIT_RECORD_BYTES) {
            size_t tokens = keep_row(statement, &counter, room, result);
            room -= MIN(room, tokens);
        } else if (is_streaming(tables)) {
            break;
        }
    }
    bool ok = status == SQLITE_DONE || status == SQLITE_ROW || database_fail(database);
    Str count = str_format(&result->arena, "SELECT count(*) FROM (%s)", sqlite3_sql(statement));
    sqlite3_finalize(statement);
    token_counter_free(&counter);
    return ok && (status == SQLITE_DONE || count_rows(database, count.data, result));
}
