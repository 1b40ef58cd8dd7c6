/* A statement is tried until it runs to its end. Each failure that can be mended is: a table that it names is opened, a
 * table whose start misled is surveyed whole, and one that would be read again and again is copied. Each of those
 * happens at most once to a table, so the tries end. */
#include "data/query/query.h"

#include "data/query/advice.h"
#include "data/query/answer.h"
#include "data/query/catalog.h"
#include "data/query/rewrite.h"
#include "data/query/spellings.h"
#include "data/query/survey.h"

#define NO_SUCH_TABLE S("no such table: ")

typedef struct {
    const QueryOptions *options;
    Arena arena;
    Statement statement;
    TableCatalog catalog;
    Database database;
    Result result;
    Error *err;
} Runner;

typedef enum { TRY_DONE, TRY_AGAIN, TRY_FAILED } Outcome;

static Outcome again_if(bool ok) { return ok ? TRY_AGAIN : TRY_FAILED; }

/* A name that no record has had so far may be a later record's. */
static bool ask_for_surveys(const Tables *tables) {
    bool has_asked = false;
    for (size_t i = 0; i < tables->count; i++) {
        Table *table = tables->items[i];
        table->needs_survey = !table->is_wholly_surveyed && !source_is_grid(&table->source);
        has_asked |= table->needs_survey;
    }
    return has_asked;
}

static Outcome mend_names(Runner *runner) {
    const Tables *tables = &runner->catalog.tables;
    database_fail(&runner->database);
    Str message = str_from(runner->err->message);
    Str name = str_skip(message, NO_SUCH_TABLE.len);
    Table *table;
    if (str_starts(message, NO_SUCH_TABLE) && !tables_find(tables, name)) {
        return again_if(table_catalog_open(&runner->catalog, name, &table, runner->err) &&
                        database_declare(&runner->database, table));
    }
    bool lacks_column = str_starts(message, S("no such column")) || str_starts(message, S("cannot join using"));
    if (lacks_column && ask_for_surveys(tables)) return TRY_AGAIN;
    advise_on_error(&runner->arena, tables, runner->options->part_name, runner->err);
    return TRY_FAILED;
}

static bool has_needs(const Tables *tables) {
    for (size_t i = 0; i < tables->count; i++) {
        if (tables->items[i]->needs_survey || tables->items[i]->needs_copy) return true;
    }
    return false;
}

static bool meet_needs(Runner *runner, Table *table) {
    if (table->needs_survey) return survey_whole(table, runner->err) && database_declare(&runner->database, table);
    if (!table->needs_copy) return true;
    /* If the copy asks for a survey, the next try asks for the copy again. */
    table->needs_copy = false;
    return database_copy(&runner->database, table) || table->needs_survey;
}

static Outcome try_statement(Runner *runner) {
    const Tables *tables = &runner->catalog.tables;
    Database *database = &runner->database;
    while (has_needs(tables)) {
        for (size_t i = 0; i < tables->count; i++) {
            database->host.has_failed = false;
            if (!meet_needs(runner, tables->items[i])) return TRY_FAILED;
        }
    }
    database->host.has_failed = false;
    Str sql;
    sqlite3_stmt *statement;
    if (!statement_rewrite(&runner->arena, &runner->statement, tables, &sql, runner->err)) return TRY_FAILED;
    if (sqlite3_prepare_v2(database->handle, sql.data, -1, &statement, NULL) != SQLITE_OK) return mend_names(runner);
    arena_free(&runner->result.arena);
    runner->result = (Result){0};
    if (answer_collect(database, statement, &runner->options->style, &runner->result)) return TRY_DONE;
    return again_if(has_needs(tables));
}

static bool check_text_columns(Runner *runner) {
    const Corrections *corrections = &runner->options->corrections;
    const Tables *tables = &runner->catalog.tables;
    for (size_t i = 0; i < corrections->text_columns.count; i++) {
        Str name = corrections->text_columns.items[i];
        bool is_known = false;
        for (size_t j = 0; j < tables->count; j++) is_known |= table_find_column(tables->items[j], name) != NULL;
        if (is_known) continue;
        error_format(runner->err, ERROR_INPUT, "no such column: %.*s", STR_ARG(name));
        advise_on_error(&runner->arena, tables, runner->options->part_name, runner->err);
        return false;
    }
    return true;
}

static bool answer(Runner *runner, Buf *out) {
    const QueryOptions *options = runner->options;
    const Tables *tables = &runner->catalog.tables;
    Error *err = runner->err;
    if (!statement_read(&runner->arena, options->sql, &runner->statement, err)) return false;
    for (size_t i = 0; i < options->paths.count; i++) {
        if (!table_catalog_add_file(&runner->catalog, options->paths.items[i], options->format, options->onlooker, err))
            return false;
    }
    Outcome outcome = again_if(database_open(&runner->database, tables, options->onlooker.stop, err));
    while (outcome == TRY_AGAIN) outcome = try_statement(runner);
    if (outcome == TRY_FAILED || !check_text_columns(runner) || !spellings_restore(&runner->result, tables, err))
        return false;
    runner->result.notes = advise_on_result(&runner->result.arena, tables, options->part_name);
    return result_write(&runner->result, &options->style, out, err);
}

bool query_run(const QueryOptions *options, Buf *out, Error *err) {
    Runner runner = {.options = options, .err = err};
    runner.catalog = (TableCatalog){.arena = &runner.arena,
                                    .statement = &runner.statement,
                                    .corrections = &options->corrections,
                                    .part = options->part};
    bool ok = answer(&runner, out);
    database_close(&runner.database);
    table_catalog_close(&runner.catalog);
    arena_free(&runner.result.arena);
    arena_free(&runner.arena);
    return ok;
}
