#include "data/query/rewrite.h"

#include <stdlib.h>

#include "data/read/spelling.h"
#include "data/stream/sql_name.h"

typedef struct {
    Arena *arena;
    const Statement *statement;
    const Tables *tables;
    Buf out;
    Error *err;
} Rewriter;

static const Column *find_column(const Rewriter *rewriter, Str name) {
    for (size_t i = 0; i < rewriter->tables->count; i++) {
        const Column *column = table_find_column(rewriter->tables->items[i], name);
        if (column) return column;
    }
    return NULL;
}

static bool add_dotted_name(Rewriter *rewriter, const SqlToken *token) {
    Str first = token->parts.items[0];
    Str rest = sql_token_unqualified(token);
    if (token->is_qualified && !find_column(rewriter, token->whole)) {
        sql_add_quoted_name(&rewriter->out, first);
        buf_add_char(&rewriter->out, '.');
        sql_add_quoted_name(&rewriter->out, rest);
        return true;
    }
    sql_add_quoted_name(&rewriter->out, token->whole);
    if (!token->is_qualified || !find_column(rewriter, rest)) return true;
    return error_set(rewriter->err, ERROR_INPUT,
                     "%.*s could be the nested column or the table's own %.*s. Write \"%.*s\" for the first; for the "
                     "second, give the table another alias",
                     STR_ARG(token->source), STR_ARG(rest), STR_ARG(token->whole));
}

/* To SQLite, tags[0] is the column tags under the name 0. */
static bool check_subscript(const Rewriter *rewriter, size_t index) {
    const SqlToken *token = statement_token(rewriter->statement, index);
    const SqlToken *next = statement_token(rewriter->statement, index + 1);
    bool is_subscript = str_starts(next->source, S("[")) && next->source.data == token->source.data + token->source.len;
    if (!is_subscript || sql_token_is(token, "select from where by as on and or")) return true;
    return error_set(rewriter->err, ERROR_INPUT,
                     "SQLite has no [ ] on arrays. For an item, write %.*s->>0 or %.*s->>'$[0].name'; for all of them, "
                     "FROM data, json_each(%.*s)",
                     STR_ARG(token->source), STR_ARG(token->source), STR_ARG(token->source));
}

static bool is_quoted_boolean(const Rewriter *rewriter, size_t index) {
    const Statement *statement = rewriter->statement;
    Str text = statement_token(statement, index)->whole;
    if (!str_equal_caseless(text, S("true")) && !str_equal_caseless(text, S("false"))) return false;
    const SqlToken *name = statement_token(statement, index - 2);
    if (!sql_token_is(statement_token(statement, index - 1), "= == != <> is") || name->kind != SQL_NAME) return false;
    const Column *column = find_column(rewriter, name->whole);
    if (!column && name->is_qualified) column = find_column(rewriter, sql_token_unqualified(name));
    return column && column->type == COLUMN_BOOLEAN;
}

/* SQLite rounds to a long double first, and about one number in 2,000 then lands on the neighbouring double. */
static bool is_rounded_twice(Arena *arena, Str number) {
    const char *text = str_c(arena, number);
    return spelling_is_literal(number) && str_find_char(number, '.') != STR_NONE &&
           (double)strtold(text, NULL) != strtod(text, NULL);
}

static bool add_token(Rewriter *rewriter, size_t index) {
    const SqlToken *token = statement_token(rewriter->statement, index);
    if (token->kind == SQL_NAME && !check_subscript(rewriter, index)) return false;
    if (token->parts.count > 1) return add_dotted_name(rewriter, token);
    if (token->kind == SQL_STRING && is_quoted_boolean(rewriter, index)) {
        buf_add_c(&rewriter->out, ascii_lower(token->whole.data[0]) == 't' ? " 1 " : " 0 ");
    } else if (token->kind == SQL_NUMBER && is_rounded_twice(rewriter->arena, token->source)) {
        buf_format(&rewriter->out, "number('%.*s')", STR_ARG(token->source));
    } else {
        buf_add(&rewriter->out, sql_token_is(token, "ilike") ? S("LIKE") : token->source);
    }
    return true;
}

bool statement_rewrite(Arena *arena, const Statement *statement, const Tables *tables, Str *out, Error *err) {
    Rewriter rewriter = {arena, statement, tables, .err = err};
    const char *done = statement->tokens.items[0].source.data;
    buf_reserve(&rewriter.out, statement->sql.len);
    bool ok = true;
    for (size_t i = 0; ok && i < statement->tokens.count; i++) {
        Str source = statement->tokens.items[i].source;
        buf_add(&rewriter.out, (Str){done, (size_t)(source.data - done)});
        ok = add_token(&rewriter, i);
        done = source.data + source.len;
    }
    *out = buf_finish(&rewriter.out, arena);
    return ok;
}
