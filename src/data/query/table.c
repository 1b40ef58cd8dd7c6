#include "data/query/table.h"

#include "base/limits.h"

/* An object with more keys than this, most of them rare, is a map. It stays one column. */
enum { SPARSE_MEMBERS_MIN = 64, RARE_ONE_IN = 4 };

static bool is_map(const Column *column) {
    size_t filled = 0;
    for (size_t i = 0; i < column->members.count; i++) filled += column->members.items[i]->values;
    bool is_sparse = RARE_ONE_IN * filled < column->members.count * column->objects;
    return column->has_more_members || (column->members.count > SPARSE_MEMBERS_MIN && is_sparse);
}

typedef struct {
    Table *table;
    Map taken; /* names, in lower case */
    size_t visible;
} Declarer;

/* SQL does not tell names apart by case. */
static Str free_name(Declarer *declarer, const Column *column) {
    Arena *arena = declarer->table->arena;
    Str wanted = column->path.len ? str_replace_char(arena, column->path, '\0', ' ')
                                  : str_format(arena, "%zu", column->position + 1);
    Str name = wanted;
    for (size_t n = 2; !map_add(arena, &declarer->taken, str_lower(arena, name), 0); n++)
        name = str_format(arena, "%.*s_%zu", STR_ARG(wanted), n);
    return name;
}

static bool is_named_as_text(const Table *table, Str name) {
    const StrList *names = &table->corrections->text_columns;
    for (size_t i = 0; i < names->count; i++) {
        if (str_equal_caseless(names->items[i], name)) return true;
    }
    return false;
}

static void declare(Declarer *declarer, Column *column, bool is_visible) {
    Table *table = declarer->table;
    if (is_visible && declarer->visible == LIMIT_QUERY_COLUMNS) {
        table->leaves_out_columns = true;
        is_visible = false;
    }
    if (!is_visible && !(statement_use_of(table->statement, column->path) & NAME_MENTIONED)) return;
    column->name = free_name(declarer, column);
    column->is_kept_as_text = is_named_as_text(table, column->name);
    column->type = column->is_kept_as_text ? COLUMN_TEXT : column_found_type(column);
    column->is_hidden = !is_visible;
    vec_push(table->arena, &table->declared, column);
    if (is_visible) table->last_visible = column;
    declarer->visible += is_visible;
}

/* An object is shown as its members, and can still be named as a whole. */
static void declare_members(Declarer *declarer, const Column *parent, bool is_open) {
    for (size_t i = 0; i < parent->members.count; i++) {
        Column *column = parent->members.items[i];
        bool opens = column->members.count && !is_map(column);
        declare(declarer, column, is_open && (!opens || column->seen != SEEN_OBJECT));
        declare_members(declarer, column, is_open && opens);
    }
}

void table_declare(Table *table) {
    Declarer declarer = {.table = table};
    table_forget_run(table);
    table->declared.count = table->lookups.count = 0;
    table->leaves_out_columns = table->record.has_more_members;
    /* The records' own fields keep their names, even "key" and "value". */
    declare_members(&declarer, &table->record, true);
    if (table->value.values || !declarer.visible) declare(&declarer, &table->value, true);
    if (!table->key.values) return;
    const Column *last_visible = table->last_visible;
    declare(&declarer, &table->key, true);
    table->last_visible = last_visible;
    Column **columns = table->declared.items;
    if (*vec_last(&table->declared) != &table->key) return;
    memmove(columns + 1, columns, (table->declared.count - 1) * sizeof *columns);
    columns[0] = &table->key;
}

void table_forget_run(Table *table) {
    for (size_t i = 0; i < table->declared.count; i++) {
        Given *given = &table->declared.items[i]->given;
        buf_free(&given->last_spelling);
        *given = (Given){0};
    }
}

Column *table_find_column(const Table *table, Str name) {
    for (size_t i = 0; i < table->declared.count; i++) {
        if (str_equal_caseless(table->declared.items[i]->name, name)) return table->declared.items[i];
    }
    return NULL;
}

Table *tables_find(const Tables *tables, Str name) {
    for (size_t i = 0; i < tables->count; i++) {
        if (str_equal_caseless(tables->items[i]->name, name)) return tables->items[i];
    }
    return NULL;
}
