/* A user's SQL, read just far enough to tell which names it uses, and how. SQLite does the parsing. */
#ifndef DATA_QUERY_STATEMENT_H
#define DATA_QUERY_STATEMENT_H

#include "base/error.h"
#include "base/hash/map.h"

typedef enum { SQL_NAME, SQL_STRING, SQL_NUMBER, SQL_MARK } SqlTokenKind;

/* A keyword is a name, and so is all of a.b."c d". */
typedef struct {
    SqlTokenKind kind;
    Str source;
    StrList parts;  /* of a name, without their quotes */
    Str whole;      /* those, joined by dots */
    bool is_quoted; /* in any part */
    bool names_table;
    bool is_qualified; /* its first part is the name of a table, or an alias of one */
} SqlToken;

typedef struct {
    Str sql;
    VEC(SqlToken) tokens; /* without the closing semicolon */
    bool selects_all;     /* it has a * that stands for columns */
    bool is_compound;     /* it has a UNION, so a result's column may come from several places */
    Map names;            /* in lower case, with their NameUse */
} Statement;

typedef enum {
    NAME_PASSED_THROUGH = 1, /* "a" in "a.b" */
    NAME_MENTIONED = 2,
    NAME_MEASURED = 4, /* it is compared, sorted or added up as it stands */
} NameUse;

/* Refuses all but one SELECT. The result lives in `arena` and in `sql`. */
bool statement_read(Arena *arena, Str sql, Statement *out, Error *err);

/* The NameUse flags of a column's name; 0 if the statement does not have it. */
size_t statement_use_of(const Statement *statement, Str name);

/* The token at `index`; a mark with no text when there is none, as for (size_t)-1. */
const SqlToken *statement_token(const Statement *statement, size_t index);
/* Whether the token is a bare word or a mark among `words`, which are in lower case. */
bool sql_token_is(const SqlToken *token, const char *words);
/* A name less its first part. */
static inline Str sql_token_unqualified(const SqlToken *token) {
    return str_skip(token->whole, token->parts.items[0].len + 1);
}

#endif
