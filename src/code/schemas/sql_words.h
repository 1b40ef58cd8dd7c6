/* Steps through SQL of any dialect: its keywords, its names, and the ends of its statements. */
#ifndef CODE_SCHEMAS_SQL_WORDS_H
#define CODE_SCHEMAS_SQL_WORDS_H

#include "code/parse/lexer.h"

/* The words after CREATE, ALTER or DROP that say what has the name. */
#define SQL_OBJECTS "table view function procedure proc trigger index type domain sequence"

/* Picks the rules for strings and comments by what the text shows of its dialect. */
Lexer sql_lexer(Str text);

/* `words` are in lower case, separated by spaces. */
bool sql_is(Lexeme lexeme, const char *words);
/* Advances if the current lexeme is one of them. */
bool sql_take(Lexer *lexer, const char *words);

typedef struct {
    Str schema; /* or "" */
    Str name;   /* "" when there is none here */
} SqlName;

/* Takes `a`, "a", [a] or s.a, with any IF EXISTS, IF NOT EXISTS or ONLY before it. */
SqlName sql_take_name(Lexer *lexer);

/* Whether a CREATE, ALTER or DROP here starts a statement, even if the one before it lacks its semicolon. */
bool sql_starts_definition(const Lexer *lexer);
/* Whether the current lexeme is no part of the statement before it. */
bool sql_is_at_end(const Lexer *lexer);
/* Advances, taking a string in dollar quotes as one step. */
void sql_step(Lexer *lexer);
/* Whether the lexeme is a string that is never closed. */
bool sql_is_open_string(Lexeme lexeme);

#endif
