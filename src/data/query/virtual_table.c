#include "data/query/virtual_table.h"

#include <stdlib.h>

#include "data/query/spellings.h"
#include "data/query/survey.h"
#include "data/stream/sql_name.h"

enum { FIRST_ARGUMENT = 3, LAST_COLUMN_BIT = 63, ASSUMED_ROWS = 1000000, LOOKUPS_MAX = 8, JSON_SUBTYPE = 'J' };

typedef struct {
    sqlite3_vtab base;
    TableHost *host;
    Table *table;
    VEC(bool) has_run; /* for each plan that SQLite was offered */
} VirtualTable;

typedef struct {
    sqlite3_vtab_cursor base;
    Pass pass;
    bool is_open;
} Cursor;

void virtual_table_add_columns(Buf *sql, const Table *table, bool may_hide) {
    for (size_t i = 0; i < table->declared.count; i++) {
        const Column *column = table->declared.items[i];
        buf_add_char(sql, i ? ',' : '(');
        sql_add_quoted_name(sql, column->name);
        buf_format(sql, " %s%s", column_affinity(column), may_hide && column->is_hidden ? " HIDDEN" : "");
    }
    buf_add_char(sql, ')');
}

static int connect_table(sqlite3 *handle, void *context, int count, const char *const *arguments, sqlite3_vtab **out,
                         char **message) {
    (void)count;
    TableHost *host = context;
    int64_t number = 0;
    str_to_int(str_from(arguments[FIRST_ARGUMENT]), &number);
    Table *table = host->tables->items[number];
    Buf sql = {0};
    buf_add(&sql, S("CREATE TABLE x"));
    virtual_table_add_columns(&sql, table, true);
    buf_add_char(&sql, '\0');
    int status = sqlite3_declare_vtab(handle, sql.data);
    buf_free(&sql);
    if (status != SQLITE_OK) {
        *message = sqlite3_mprintf("%s", sqlite3_errmsg(handle));
        return status;
    }
    VirtualTable *virtual = ARENA_NEW(table->arena, VirtualTable, 1);
    *virtual = (VirtualTable){.host = host, .table = table};
    *out = &virtual->base;
    return SQLITE_OK;
}

/* Were the two one function, SQL could name the module as a table, with no argument. */
static int create_table(sqlite3 *handle, void *context, int count, const char *const *arguments, sqlite3_vtab **out,
                        char **message) {
    return count > FIRST_ARGUMENT ? connect_table(handle, context, count, arguments, out, message) : SQLITE_MISUSE;
}

static int disconnect_table(sqlite3_vtab *base) {
    (void)base;
    return SQLITE_OK;
}

static void add_constrained(Buf *out, const Table *table, const sqlite3_index_info *plan, bool by_range) {
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
        int test = constraint->op;
        bool is_equality = test == SQLITE_INDEX_CONSTRAINT_EQ || test == SQLITE_INDEX_CONSTRAINT_IS;
        bool is_range = test == SQLITE_INDEX_CONSTRAINT_LT || test == SQLITE_INDEX_CONSTRAINT_LE ||
                        test == SQLITE_INDEX_CONSTRAINT_GT || test == SQLITE_INDEX_CONSTRAINT_GE;
        if (!constraint->usable || constraint->iColumn < 0 || !(by_range ? is_range : is_equality)) continue;
        if (out->len) buf_add_char(out, ',');
        sql_add_quoted_name(out, table->declared.items[constraint->iColumn]->name);
    }
}

/* SQLite indexes a join by itself, but not a correlated subquery or a range. False when the plan reads all. */
static bool note_lookup(Table *table, const sqlite3_index_info *plan) {
    Buf columns = {0};
    add_constrained(&columns, table, plan, false);
    add_constrained(&columns, table, plan, true);
    Str lookup = buf_finish(&columns, table->arena);
    if (lookup.len && table->lookups.count < LOOKUPS_MAX && !str_list_has(&table->lookups, lookup))
        vec_push(table->arena, &table->lookups, lookup);
    return lookup.len > 0;
}

/* With equal rows and a cost by size, the largest file of a join is read once, and the others are copied. */
static int offer_plan(sqlite3_vtab *base, sqlite3_index_info *plan) {
    VirtualTable *virtual = (VirtualTable *)base;
    Table *table = virtual->table;
    for (size_t i = 0; i < table->declared.count; i++)
        table->declared.items[i]->is_used |= plan->colUsed >> MIN(i, LAST_COLUMN_BIT) & 1;
    plan->estimatedRows = ASSUMED_ROWS;
    plan->estimatedCost = (double)ASSUMED_ROWS * (double)(table->source.input.spool->size + 1000);
    /* The table to copy is the one that can be looked up. Once there is a copy, a file should be read only once. */
    if (note_lookup(table, plan) && !virtual->host->has_copies) plan->estimatedCost /= ASSUMED_ROWS;
    plan->idxNum = (int)virtual->has_run.count;
    vec_push(table->arena, &virtual->has_run, false);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
    (void)base;
    Cursor *cursor = memory_zeroed(1, sizeof *cursor);
    *out = &cursor->base;
    return SQLITE_OK;
}

static void end_pass(Cursor *cursor) {
    if (!cursor->is_open) return;
    cursor->pass.table->open_scans--;
    pass_close(&cursor->pass);
    cursor->is_open = false;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    end_pass((Cursor *)base);
    free(base);
    return SQLITE_OK;
}

static int after_reading(Cursor *cursor, bool ok) {
    VirtualTable *virtual = (VirtualTable *)cursor->base.pVtab;
    if (!ok || cursor->pass.has_ended) end_pass(cursor);
    if (ok) return SQLITE_OK;
    virtual->table->needs_survey |= virtual->table->source.was_misread;
    virtual->host->has_failed = true;
    return SQLITE_ERROR;
}

static int start_pass(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int count, sqlite3_value **values) {
    (void)plan_text;
    (void)count;
    (void)values;
    Cursor *cursor = (Cursor *)base;
    VirtualTable *virtual = (VirtualTable *)base->pVtab;
    end_pass(cursor);
    if (virtual->has_run.items[plan]) {
        virtual->table->needs_copy = true;
        return SQLITE_ERROR;
    }
    virtual->has_run.items[plan] = true;
    virtual->table->open_scans++;
    cursor->is_open = true;
    return after_reading(cursor, pass_open(&cursor->pass, virtual->table, virtual->host->err));
}

static int next_row(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    return after_reading(cursor, pass_next(&cursor->pass));
}

static int has_ended(sqlite3_vtab_cursor *base) { return !((Cursor *)base)->is_open; }

static void give(sqlite3_context *result, const Datum *datum) {
    switch (datum->type) {
    case DATUM_NULL: break;
    case DATUM_BOOLEAN:
    case DATUM_INTEGER: sqlite3_result_int64(result, datum->integer); break;
    case DATUM_REAL: sqlite3_result_double(result, datum->real); break;
    case DATUM_TEXT:
    case DATUM_JSON: sqlite3_result_text(result, datum->text.data, (int)datum->text.len, SQLITE_TRANSIENT); break;
    }
    if (datum->type == DATUM_JSON) sqlite3_result_subtype(result, JSON_SUBTYPE);
}

/* A * must not silently lack a field that the survey has not seen. Only a record that is read to its last column can be
 * one that the * shows. */
static bool has_unknown_field(Pass *pass, const Column *column) {
    const Table *table = pass->table;
    bool may_be_shown = column == table->last_visible && table->statement->selects_all;
    return may_be_shown && !table->is_wholly_surveyed && !pass->is_grid && survey_record(pass);
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int index) {
    Pass *pass = &((Cursor *)base)->pass;
    Table *table = pass->table;
    Column *column = table->declared.items[index];
    Datum datum;
    if (has_unknown_field(pass, column) || !pass_datum(pass, column, &datum)) {
        table->needs_survey = true;
        return SQLITE_ERROR;
    }
    spellings_remember(column, &datum);
    give(result, &datum);
    return SQLITE_OK;
}

static int read_row_number(sqlite3_vtab_cursor *base, sqlite3_int64 *out) {
    *out = ((Cursor *)base)->pass.row_number;
    return SQLITE_OK;
}

bool virtual_table_register(sqlite3 *handle, TableHost *host) {
    static const sqlite3_module MODULE = {
        .xCreate = create_table,
        .xConnect = connect_table,
        .xBestIndex = offer_plan,
        .xDisconnect = disconnect_table,
        .xDestroy = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_pass,
        .xNext = next_row,
        .xEof = has_ended,
        .xColumn = read_column,
        .xRowid = read_row_number,
    };
    return sqlite3_create_module(handle, VIRTUAL_TABLE_MODULE, &MODULE, host) == SQLITE_OK;
}
