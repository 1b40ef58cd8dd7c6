#include "code/schemas/sql_words.h"

enum { KEYWORD_BYTES_MAX = 16, NAME_WORDS_MAX = 8, TAG_BYTES_MAX = 64 };

static bool starts_with_keyword(Str text, Str keyword) {
    return str_equal_caseless(str_slice(text, 0, keyword.len), keyword);
}

/* A string may have many lines. One that runs into a table's definition was never closed, and ends before it. */
static size_t measure_string(Str rest, bool has_escapes) {
    if (rest.data[0] != '\'') return 0;
    for (size_t at = 1; at < rest.len; at++) {
        char c = rest.data[at];
        if (c == '\'') return at + 1;
        if (c == '\\' && has_escapes) at++;
        if (c != '\n') continue;
        Str line = str_skip(rest, at + 1);
        if (starts_with_keyword(line, S("create table ")) || starts_with_keyword(line, S("alter table "))) return at;
    }
    return rest.len;
}

/* PostgreSQL has escapes only in E'...'. */
static size_t measure_standard_string(Str before, Str rest) {
    bool follows_e = before.len > 1 && ascii_lower(before.data[before.len - 1]) == 'e';
    return measure_string(rest, follows_e && !ascii_is_alnum(before.data[before.len - 2]));
}

static size_t measure_mysql_string(Str before, Str rest) {
    (void)before;
    return measure_string(rest, true);
}

static const Spelling STANDARD = {"--", true, "\"`", .measure_string = measure_standard_string};
static const Spelling MYSQL = {"-- #", true, "\"`", .has_escapes = true, .measure_string = measure_mysql_string};

Lexer sql_lexer(Str text) {
    bool is_mysql = str_contains(text, S("ENGINE=")) || str_contains(text, S("AUTO_INCREMENT")) ||
                    str_contains(text, S("INTO `")) || str_contains(text, S("TABLE `")) ||
                    str_contains(text, S("DELIMITER "));
    return lexer_new(is_mysql ? &MYSQL : &STANDARD, text);
}

bool sql_is(Lexeme lexeme, const char *words) {
    if (lexeme.kind != LEXEME_WORD || lexeme.text.len > KEYWORD_BYTES_MAX) return false;
    char lower[KEYWORD_BYTES_MAX];
    for (size_t i = 0; i < lexeme.text.len; i++) lower[i] = ascii_lower(lexeme.text.data[i]);
    return str_among((Str){lower, lexeme.text.len}, words);
}

bool sql_take(Lexer *lexer, const char *words) {
    if (!sql_is(lexer->current, words)) return false;
    lexer_advance(lexer);
    return true;
}

static Str take_bracketed_name(Lexer *lexer) {
    size_t start = lexer_offset(lexer, lexer_advance(lexer)) + 1;
    for (size_t i = 0; i < NAME_WORDS_MAX && !lexeme_is_mark(lexer->current, "];"); i++) lexer_advance(lexer);
    size_t end = lexer_offset(lexer, lexer->current);
    return lexer_take_mark(lexer, "]") ? str_slice(lexer->text, start, end) : S("");
}

static Str take_identifier(Lexer *lexer) {
    if (lexeme_is_mark(lexer->current, "[")) return take_bracketed_name(lexer);
    if (lexer->current.kind != LEXEME_WORD && lexer->current.kind != LEXEME_STRING) return S("");
    return lexeme_unquoted(lexer_advance(lexer));
}

SqlName sql_take_name(Lexer *lexer) {
    if (sql_take(lexer, "if")) {
        sql_take(lexer, "not");
        sql_take(lexer, "exists");
    }
    sql_take(lexer, "only");
    SqlName name = {S(""), take_identifier(lexer)};
    while (name.name.len && lexer_take_mark(lexer, ".")) {
        name.schema = name.name;
        name.name = take_identifier(lexer);
    }
    /* BigQuery quotes all the parts at once. */
    size_t dot = str_find_last(name.name, '.');
    if (dot != STR_NONE) name = (SqlName){str_slice(name.name, 0, dot), str_skip(name.name, dot + 1)};
    return name;
}

bool sql_starts_definition(const Lexer *lexer) {
    if (lexer->current.kind != LEXEME_WORD) return false;
    if (!lexer_starts_line(lexer) && !sql_is(lexer->previous, "begin then else")) return false;
    if (sql_is(lexer->current, "create")) return !sql_is(lexer->previous, "grant revoke");
    /* ALTER COLUMN and DROP INDEX may be clauses of an ALTER TABLE. */
    return sql_is(lexer->current, "alter drop") && sql_is(lexer_peek(lexer), "table view function procedure");
}

bool sql_is_at_end(const Lexer *lexer) {
    if (lexer_is_done(lexer) || lexeme_is_mark(lexer->current, ";")) return true;
    bool ends_batch =
        lexer_is_at_margin(lexer) && sql_is(lexer->current, "go delimiter") && !lexeme_is_mark(lexer->previous, "(,");
    return ends_batch || sql_starts_definition(lexer);
}

/* "$$" or "$body$" at the start of `rest`, or "". */
static Str dollar_tag(Str rest) {
    size_t end = 1;
    while (end < MIN(rest.len, TAG_BYTES_MAX) && (ascii_is_alpha(rest.data[end]) || rest.data[end] == '_')) end++;
    return str_starts(str_skip(rest, end), S("$")) ? str_slice(rest, 0, end + 1) : S("");
}

void sql_step(Lexer *lexer) {
    size_t start = lexer_offset(lexer, lexer->current);
    bool follows_word = start > 0 && ascii_is_alnum(lexer->text.data[start - 1]);
    /* In MySQL, "$$" is a common delimiter. */
    if (lexeme_is_mark(lexer->current, "$") && !follows_word &&
        (lexer->spelling == &STANDARD || sql_is(lexer->previous, "as"))) {
        Str tag = dollar_tag(str_skip(lexer->text, start));
        if (tag.len) {
            size_t inside = str_find(str_skip(lexer->text, start + tag.len), tag);
            lexer_stretch(lexer, inside == STR_NONE ? lexer->text.len : start + inside + 2 * tag.len);
        }
    }
    lexer_advance(lexer);
}

bool sql_is_open_string(Lexeme lexeme) {
    if (lexeme.kind != LEXEME_STRING) return false;
    return lexeme.text.len < 2 || lexeme.text.data[0] != lexeme.text.data[lexeme.text.len - 1];
}
