#include "data/query/statement.h"

#include "base/buf.h"

enum { KEYWORD_BYTES_MAX = 16, NAME_PARTS_MAX = 64 };

const SqlToken *statement_token(const Statement *statement, size_t index) {
    static const SqlToken NONE = {.kind = SQL_MARK, .source = {"", 0}};
    return index < statement->tokens.count ? &statement->tokens.items[index] : &NONE;
}

bool sql_token_is(const SqlToken *token, const char *words) {
    char lower[KEYWORD_BYTES_MAX];
    if (token->source.len > sizeof lower) return false;
    for (size_t i = 0; i < token->source.len; i++) lower[i] = ascii_lower(token->source.data[i]);
    return str_among((Str){lower, token->source.len}, words);
}

static bool is_word_byte(char c) { return ascii_is_alnum(c) || c == '_' || c == '$' || (uint8_t)c >= 0x80; }

static char byte_at(Str text, size_t at) { return (char)(at < text.len ? text.data[at] : 0); }

static Str skip_past(Str text, Str end) {
    size_t at = str_find(text, end);
    return str_skip(text, at == STR_NONE ? text.len : at + end.len);
}

static Str skip_space(Str rest) {
    for (;;) {
        while (ascii_is_space(byte_at(rest, 0))) rest = str_skip(rest, 1);
        if (str_starts(rest, S("--"))) {
            rest = skip_past(rest, S("\n"));
        } else if (str_starts(rest, S("/*"))) {
            rest = skip_past(str_skip(rest, 2), S("*/"));
        } else {
            return rest;
        }
    }
}

static bool opens_quoted_name(char c) { return c == '"' || c == '`' || c == '['; }

/* Takes what a quote opens. One that is never closed is left for SQLite to refuse. */
static Str take_quoted(Arena *arena, Str *rest) {
    char closer = (char)(rest->data[0] == '[' ? ']' : rest->data[0]);
    Buf text = {0};
    size_t at = 1;
    for (; at < rest->len; at++) {
        if (rest->data[at] == closer && (closer == ']' || byte_at(*rest, at + 1) != closer)) break;
        at += rest->data[at] == closer;
        buf_add_char(&text, rest->data[at]);
    }
    *rest = str_skip(*rest, at + 1);
    return buf_finish(&text, arena);
}

static Str take_word(Str *rest) {
    size_t len = 0;
    while (is_word_byte(byte_at(*rest, len))) len++;
    Str word = str_slice(*rest, 0, len);
    *rest = str_skip(*rest, len);
    return word;
}

static void take_name(Arena *arena, Str *rest, SqlToken *token) {
    for (;;) {
        bool is_quoted = opens_quoted_name(rest->data[0]);
        token->is_quoted |= is_quoted;
        vec_push(arena, &token->parts, is_quoted ? take_quoted(arena, rest) : take_word(rest));
        char next = byte_at(*rest, 1);
        if (byte_at(*rest, 0) != '.' || (!is_word_byte(next) && !opens_quoted_name(next))) break;
        *rest = str_skip(*rest, 1);
    }
    token->whole = str_join(arena, &token->parts, ".");
}

static size_t number_length(Str text) {
    size_t len = 0;
    for (;; len++) {
        char c = byte_at(text, len);
        bool is_exponent_sign = len && (c == '+' || c == '-') && ascii_lower(text.data[len - 1]) == 'e';
        if (!is_word_byte(c) && c != '.' && !is_exponent_sign) return len;
    }
}

static size_t mark_length(Str text) {
    if (str_starts(text, S("->>"))) return 3;
    return str_among(str_slice(text, 0, 2), "-> <= >= <> != == || ::") ? 2 : 1;
}

static SqlToken take_token(Arena *arena, Str *rest) {
    SqlToken token = {.kind = SQL_MARK, .source = *rest};
    char first = rest->data[0];
    if (first == '\'') {
        token.kind = SQL_STRING;
        token.whole = take_quoted(arena, rest);
    } else if (ascii_is_digit(first) || (first == '.' && ascii_is_digit(byte_at(*rest, 1)))) {
        token.kind = SQL_NUMBER;
        *rest = str_skip(*rest, number_length(*rest));
    } else if (is_word_byte(first) || opens_quoted_name(first)) {
        token.kind = SQL_NAME;
        take_name(arena, rest, &token);
    } else {
        *rest = str_skip(*rest, mark_length(*rest));
    }
    token.source.len -= rest->len;
    return token;
}

typedef enum { CLAUSE_OTHER, CLAUSE_FROM, CLAUSE_JOIN_CONDITION } Clause;

static Clause clause_after(const Statement *statement, size_t index, Clause clause) {
    const SqlToken *token = statement_token(statement, index);
    if (sql_token_is(token, "from join"))
        return sql_token_is(statement_token(statement, index - 1), "distinct") ? clause : CLAUSE_FROM;
    if (sql_token_is(token, "on using")) return CLAUSE_JOIN_CONDITION;
    if (sql_token_is(token, ",") && clause == CLAUSE_JOIN_CONDITION) return CLAUSE_FROM;
    bool ends_from = sql_token_is(token, "select where group having window order limit union intersect except");
    return ends_from ? CLAUSE_OTHER : clause;
}

/* Every name in a FROM clause is a table's or an alias. */
static Map find_tables(Arena *arena, Statement *statement) {
    Map tables = {0};
    VEC(Clause) clauses = {0}; /* one for each open bracket */
    vec_push(arena, &clauses, CLAUSE_OTHER);
    for (size_t i = 0; i < statement->tokens.count; i++) {
        SqlToken *token = &statement->tokens.items[i];
        if (sql_token_is(token, "(")) vec_push(arena, &clauses, CLAUSE_OTHER);
        if (sql_token_is(token, ")") && clauses.count > 1) clauses.count--;
        Clause *clause = vec_last(&clauses);
        *clause = clause_after(statement, i, *clause);
        token->names_table = *clause == CLAUSE_FROM && token->kind == SQL_NAME &&
                             !sql_token_is(token, "from join as left right full inner outer cross natural");
        if (token->names_table) map_add(arena, &tables, str_lower(arena, token->whole), 0);
    }
    return tables;
}

static bool is_measured(const Statement *statement, size_t index) {
    const SqlToken *before = statement_token(statement, index - 1);
    const SqlToken *after = statement_token(statement, index + 1);
    const SqlToken *outer = statement_token(statement, index - 2);
    const char *operators = "< > <= >= + - * / between";
    if (sql_token_is(before, operators) || sql_token_is(after, operators) || sql_token_is(after, "asc desc"))
        return true;
    if (sql_token_is(after, "= == != <>")) return statement_token(statement, index + 2)->kind == SQL_NUMBER;
    if (sql_token_is(before, "by")) return sql_token_is(outer, "order");
    return sql_token_is(before, "(") && sql_token_is(outer, "min max sum total avg median quantile stddev round");
}

static void add_use(Arena *arena, Statement *statement, Str name, size_t use) {
    name = str_lower(arena, name);
    map_entry(arena, &statement->names, name, NULL)->value |= use;
    for (size_t dot, parts = 0; parts < NAME_PARTS_MAX && (dot = str_find_last(name, '.')) != STR_NONE; parts++) {
        name.len = dot;
        map_entry(arena, &statement->names, name, NULL)->value |= NAME_PASSED_THROUGH;
    }
}

static void find_uses(Arena *arena, Statement *statement) {
    Map tables = find_tables(arena, statement);
    for (size_t i = 0; i < statement->tokens.count; i++) {
        SqlToken *token = &statement->tokens.items[i];
        statement->is_compound |= sql_token_is(token, "union");
        statement->selects_all |=
            sql_token_is(token, "*") && sql_token_is(statement_token(statement, i - 1), "select distinct all , .");
        if (token->kind != SQL_NAME || token->names_table) continue;
        size_t use = NAME_MENTIONED | (is_measured(statement, i) ? NAME_MEASURED : 0);
        token->is_qualified = token->parts.count > 1 && map_find(&tables, str_lower(arena, token->parts.items[0]));
        add_use(arena, statement, token->whole, use);
        if (token->is_qualified) add_use(arena, statement, sql_token_unqualified(token), use);
    }
}

bool statement_read(Arena *arena, Str sql, Statement *out, Error *err) {
    *out = (Statement){.sql = sql};
    if (str_find_char(sql, '\0') != STR_NONE) return error_set(err, ERROR_INPUT, "the SQL has a NUL character");
    bool has_ended = false;
    for (Str rest = skip_space(sql); rest.len; rest = skip_space(rest)) {
        SqlToken token = take_token(arena, &rest);
        bool is_end = sql_token_is(&token, ";");
        if (has_ended && !is_end)
            return error_set(err, ERROR_INPUT, "refused: give one SELECT, with nothing after its ';'");
        has_ended = is_end;
        if (!is_end) vec_push(arena, &out->tokens, token);
    }
    const SqlToken *first = statement_token(out, 0);
    if (!sql_token_is(first, "select with values")) {
        return error_set(err, ERROR_INPUT,
                         "refused: only a SELECT is run, and this starts with '%.*s'. To see the columns, preview the "
                         "file or try: SELECT * FROM data LIMIT 3",
                         STR_ARG(first->source));
    }
    find_uses(arena, out);
    return true;
}

size_t statement_use_of(const Statement *statement, Str name) {
    Arena scratch = {0};
    size_t use = map_get(&statement->names, str_lower(&scratch, name), 0);
    arena_free(&scratch);
    return use;
}
