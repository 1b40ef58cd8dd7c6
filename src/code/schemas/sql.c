/* Tables, columns, views and routines, and the statements that change them. Only the opening words of a statement or
 * a clause are understood, so an unknown dialect costs nothing but what it alone can say. */
#include "code/schemas/changes.h"
#include "code/schemas/sheet.h"
#include "code/schemas/sql_words.h"

SheetReader read_sql;

/* Between CREATE and TABLE or the like: OR REPLACE, UNIQUE, DEFINER = `a`@`b`. */
enum { MODIFIERS_MAX = 16 };

static const char CONSTRAINTS[] = "constraint primary foreign unique check exclude like fulltext spatial period";
/* What else ALTER TABLE can add, alter, drop or rename. */
static const char NOT_COLUMNS[] = "partition partitioning system projection";
static const char COLUMN_TYPES[] = "text varchar char character nvarchar varchar2 int integer bigint smallint tinyint "
                                   "uuid blob bytea binary varbinary string citext numeric decimal serial json jsonb";
static const char UNDO_MARKERS[] = "+goose down|+migrate down|migrate:down|down migration|//@undo|!downs";

typedef struct {
    Sheet *sheet;
    Lexer lexer;
    uint32_t line;  /* where the statement starts */
    uint32_t entry; /* the statement's, or 0 */
} SqlReader;

static void step(SqlReader *reader) {
    sql_step(&reader->lexer);
    if (sql_is_open_string(reader->lexer.previous)) sheet_complain(reader->sheet, reader->lexer.previous.line);
}

static void skip_statement(SqlReader *reader) {
    while (!sql_is_at_end(&reader->lexer)) step(reader);
}

/* Stops at the comma or the closing bracket that ends one item of a list. */
static void skip_clause(SqlReader *reader) {
    const Lexer *lexer = &reader->lexer;
    size_t depth = 0;
    for (; !sql_is_at_end(lexer); step(reader)) {
        if (!depth && lexeme_is_mark(lexer->current, ",)")) return;
        if (lexeme_is_mark(lexer->current, "([")) depth++;
        if (depth && lexeme_is_mark(lexer->current, ")]")) depth--;
    }
    if (depth) sheet_complain(reader->sheet, reader->line);
}

/* A routine's body has semicolons of its own, between BEGIN and END. */
static void skip_routine(SqlReader *reader) {
    Lexer *lexer = &reader->lexer;
    size_t depth = 0;
    bool has_block = false;
    while (!lexer_is_done(lexer) && (depth || !has_block)) {
        bool is_beyond_body = lexer_is_at_margin(lexer) && sql_is(lexer->current, "create go delimiter");
        if (sql_is_at_end(lexer) && (!depth || is_beyond_body)) return;
        step(reader);
        Lexeme word = lexer->previous;
        if (sql_is(word, "begin") && !sql_is(lexer->current, "tran transaction")) {
            has_block = true;
            depth++;
        } else if (sql_is(word, "case")) {
            depth++;
        } else if (depth && sql_is(word, "end") && !sql_take(lexer, "if loop while repeat")) {
            sql_take(lexer, "case");
            depth--;
        }
    }
}

static uint32_t add_object(SqlReader *reader, SqlName name, Str change) {
    return sheet_add(reader->sheet,
                     (Entry){SYMBOL_SCHEMA, name.name, reader->line, .owner = name.schema, .value = change});
}

static void add_column(SqlReader *reader, Str name, Str change, uint32_t line) {
    if (!reader->entry) return;
    uint32_t column = sheet_add(reader->sheet, (Entry){SYMBOL_FIELD, name, line, reader->entry, .value = change});
    sheet_extend(reader->sheet, column, reader->lexer.previous.end_line);
}

static Str renamed(const SqlReader *reader, Str direction, Str other_name) {
    return str_format(reader->sheet->arena, "%.*s%.*s", STR_ARG(direction), STR_ARG(other_name));
}

/* KEY and INDEX start an index in MySQL, and are common names of columns elsewhere. */
static bool starts_constraint(const Lexer *lexer) {
    if (!sql_is(lexer->current, "key index")) return sql_is(lexer->current, CONSTRAINTS);
    return !sql_is(lexer_peek(lexer), COLUMN_TYPES);
}

/* From just inside the opening bracket. */
static void read_columns(SqlReader *reader, Str change) {
    Lexer *lexer = &reader->lexer;
    do {
        uint32_t line = lexer->current.line;
        bool is_column = !starts_constraint(lexer) && !sql_is(lexer->current, "select") && !sql_is_at_end(lexer);
        Str name = is_column ? sql_take_name(lexer).name : S("");
        skip_clause(reader);
        add_column(reader, name, change, line);
    } while (lexer_take_mark(lexer, ","));
    if (!lexer_take_mark(lexer, ")")) sheet_complain(reader->sheet, reader->line);
}

/* Takes the words up to TABLE or the like, and returns that one. Its kind is LEXEME_END when there is none. */
static Lexeme take_object_word(Lexer *lexer) {
    for (size_t i = 0; i < MODIFIERS_MAX && !sql_is_at_end(lexer) && !sql_is(lexer->current, "on for as"); i++) {
        Lexeme word = lexer_advance(lexer);
        if (sql_is(word, SQL_OBJECTS)) return word;
        if (sql_is(word, "publication policy role user schema database extension privileges")) break;
    }
    return (Lexeme){LEXEME_END, .text = S("")};
}

static void read_create(SqlReader *reader) {
    Lexer *lexer = &reader->lexer;
    Lexeme object = take_object_word(lexer);
    sql_take(lexer, "concurrently");
    if (object.kind == LEXEME_END || sql_is(lexer->current, "on")) return;
    bool is_conditional = sql_is(lexer->current, "if");
    SqlName name = sql_take_name(lexer);
    if (!name.name.len) sheet_complain(reader->sheet, reader->line);
    reader->entry = add_object(reader, name, S(""));
    if (reader->entry && is_conditional)
        reader->sheet->outline->symbols.items[reader->entry].flags |= SYMBOL_DECLARATION;
    if (sql_is(object, "table") && lexer_take_mark(lexer, "(")) read_columns(reader, S(""));
    if (sql_is(object, "function procedure proc trigger")) skip_routine(reader);
}

static void rename_object(SqlReader *reader, SqlName old) {
    SqlName new = sql_take_name(&reader->lexer);
    if (!reader->entry || !new.name.len) return;
    if (!new.schema.len) new.schema = old.schema;
    reader->sheet->outline->symbols.items[reader->entry].value = renamed(reader, CHANGE_RENAMED_TO, new.name);
    sheet_extend(reader->sheet, reader->entry, reader->lexer.previous.end_line);
    reader->entry = add_object(reader, new, renamed(reader, CHANGE_RENAMED_FROM, old.name));
}

/* One clause of ALTER TABLE, which is shown from `line`. */
static void read_action(SqlReader *reader, SqlName table, uint32_t line) {
    Lexer *lexer = &reader->lexer;
    Lexeme verb = lexer->current;
    if (!sql_take(lexer, "add drop alter modify change rename")) return;
    if (sql_is(verb, "rename") && sql_take(lexer, "to as")) {
        rename_object(reader, table);
        return;
    }
    bool says_column = sql_take(lexer, "column columns");
    if (!says_column && (starts_constraint(lexer) || sql_is(lexer->current, NOT_COLUMNS))) return;
    Str change = CHANGE_ALTERED;
    if (sql_is(verb, "add")) change = CHANGE_ADDED;
    if (sql_is(verb, "drop")) change = CHANGE_DROPPED;
    if (lexer_take_mark(lexer, "(")) {
        read_columns(reader, change);
        return;
    }

    Lexer at_name = *lexer;
    Str name = sql_take_name(lexer).name;
    if (sql_is(verb, "rename") && !sql_take(lexer, "to")) {
        /* MySQL renames a table without TO. */
        *lexer = at_name;
        rename_object(reader, table);
        return;
    }
    Str new_name = sql_is(verb, "rename change") ? sql_take_name(lexer).name : name;
    skip_clause(reader);
    if (!new_name.len || str_equal_caseless(name, new_name)) {
        add_column(reader, name, change, line);
        return;
    }
    add_column(reader, name, renamed(reader, CHANGE_RENAMED_TO, new_name), line);
    add_column(reader, new_name, renamed(reader, CHANGE_RENAMED_FROM, name), line);
}

static void read_alter(SqlReader *reader) {
    Lexer *lexer = &reader->lexer;
    Lexeme object = take_object_word(lexer);
    if (object.kind == LEXEME_END) return;
    SqlName name = sql_take_name(lexer);
    /* A dump says these of every table, and they change nothing in it. */
    if (sql_is(lexer->current, "owner owned") || sql_is(lexer_peek(lexer), "keys")) return;
    reader->entry = add_object(reader, name, CHANGE_ALTERED);
    if (sql_is(object, "function procedure proc trigger")) {
        skip_routine(reader);
    } else if (sql_is(object, "table")) {
        uint32_t line = reader->line;
        do {
            read_action(reader, name, line ? line : lexer->current.line);
            skip_clause(reader);
            line = 0;
        } while (lexer_take_mark(lexer, ","));
    } else if (sql_take(lexer, "rename") && sql_take(lexer, "to")) {
        rename_object(reader, name);
    }
}

static void read_drop(SqlReader *reader) {
    Lexer *lexer = &reader->lexer;
    if (take_object_word(lexer).kind == LEXEME_END) return;
    sql_take(lexer, "concurrently");
    do {
        reader->entry = add_object(reader, sql_take_name(lexer), CHANGE_DROPPED);
        sheet_extend(reader->sheet, reader->entry, lexer->previous.end_line);
    } while (lexer_take_mark(lexer, ","));
}

/* RENAME TABLE a TO b, c TO d. */
static void read_rename(SqlReader *reader) {
    Lexer *lexer = &reader->lexer;
    if (!sql_take(lexer, "table")) return;
    do {
        SqlName old = sql_take_name(lexer);
        if (!sql_take(lexer, "to")) return;
        reader->entry = add_object(reader, old, CHANGE_ALTERED);
        rename_object(reader, old);
        sheet_extend(reader->sheet, reader->entry, lexer->previous.end_line);
    } while (lexer_take_mark(lexer, ","));
}

/* The rows after COPY ... FROM stdin are no SQL. */
static void skip_copy(SqlReader *reader) {
    Lexer *lexer = &reader->lexer;
    bool has_rows = false;
    for (; !sql_is_at_end(lexer); step(reader)) has_rows |= sql_is(lexer->current, "stdin");
    if (!has_rows || !lexeme_is_mark(lexer->current, ";")) return;
    size_t start = lexer_offset(lexer, lexer->current);
    size_t rows = str_find(str_skip(lexer->text, start), S("\n\\."));
    lexer_stretch(lexer, rows == STR_NONE ? lexer->text.len : start + rows + strlen("\n\\."));
    lexer_advance(lexer);
}

/* The dollar quotes of a DO block hold statements that run, so they are passed by without being taken as a string. */
static void skip_dollar_tag(Lexer *lexer) {
    if (!lexer_take_mark(lexer, "$")) return;
    if (lexer->current.kind == LEXEME_WORD) lexer_advance(lexer);
    lexer_take_mark(lexer, "$");
}

static void read_statement(SqlReader *reader) {
    Lexer *lexer = &reader->lexer;
    reader->line = lexer->current.line;
    reader->entry = 0;
    skip_dollar_tag(lexer);
    Lexeme verb = lexer_advance(lexer);
    bool stands_alone = lexeme_is_mark(verb, ";") || sql_is(verb, "go");
    if (stands_alone) return;
    reader->line = verb.line;
    if (sql_is(verb, "do end")) skip_dollar_tag(lexer);
    if (sql_is(verb, "create")) read_create(reader);
    if (sql_is(verb, "alter")) read_alter(reader);
    if (sql_is(verb, "drop")) read_drop(reader);
    if (sql_is(verb, "rename")) read_rename(reader);
    if (sql_is(verb, "copy")) {
        skip_copy(reader);
        return;
    }
    skip_statement(reader);
    lexer_take_mark(lexer, ";");
    sheet_extend(reader->sheet, reader->entry, lexer->previous.end_line);
}

static bool starts_undoing(Str line) {
    if (!str_starts(line, S("--")) && !str_starts(line, S("#"))) return false;
    while (line.len && strchr("-# ", line.data[0])) line = str_skip(line, 1);
    if (str_equal_caseless(line, S("down"))) return true;
    Str markers = str_from(UNDO_MARKERS);
    for (Str marker; str_next(&markers, '|', &marker);) {
        if (str_equal_caseless(str_slice(line, 0, marker.len), marker)) return true;
    }
    return false;
}

/* Some tools keep a migration's undoing in the same file, after a comment. */
static Str without_undoing(const Sheet *sheet) {
    for (uint32_t number = 1; number <= sheet->line_count; number++) {
        Str line = sheet->lines[number];
        if (starts_undoing(line)) return str_slice(sheet->text, 0, (size_t)(line.data - sheet->text.data));
    }
    return sheet->text;
}

void read_sql(Sheet *sheet) {
    SqlReader reader = {sheet, .lexer = sql_lexer(without_undoing(sheet))};
    while (!lexer_is_done(&reader.lexer)) read_statement(&reader);
}
