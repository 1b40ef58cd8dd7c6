/* What can be told of a regular expression from its text. Results live in `arena` or point into the expression. */
#ifndef CODE_GREP_REGEX_TEXT_H
#define CODE_GREP_REGEX_TEXT_H

#include "terms/need.h"

/* An expression that matches just `text`. */
Str regex_escape(Arena *arena, Str text);

/* Appends the branches: "a" and "b" of "a|b", "def a" and "def b" of "def (a|b)", else the expression itself. */
void regex_add_branches(Arena *arena, Str expression, StrList *out);

typedef enum { RUN_LONGEST, RUN_LAST } PlainRun;

/* An expression of plain texts, one of which is in every match: "_id|key" for "\w+_id|key\d". It is far quicker to
 * look for. "" when there is none. */
Str regex_sieve(Arena *arena, Str expression, PlainRun which);

/* What a text must hold for the expression to match in it. What it cannot be sure of, it leaves out. */
Need regex_need(Arena *arena, Str expression, bool ignores_case);

/* An item that matches one character, such as "[a-z]", "\d" or "x", and how often it must in a row. */
typedef struct {
    Str item;
    size_t count;
    bool is_joined; /* to the one before it, with nothing between them in a match */
    bool is_first;  /* every match starts with it */
} RegexStep;

typedef VEC(RegexStep) RegexSteps;

/* The steps that every match has, in order: \w, \w \s, \s \d{4} for "\w+\s+\d{4}". None for an expression of branches.
 */
RegexSteps regex_steps(Arena *arena, Str expression);

/* Whether it asks for an ASCII capital, other than in an escape such as \W. */
bool regex_has_capital(Str expression);

/* Whether it might miss a line, or run far past one, if it were given a whole file at once. */
bool regex_needs_single_lines(Str expression);

#endif
