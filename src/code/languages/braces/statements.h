/* The variables, calls, uses and tests in a run of statements or parameters. */
#ifndef CODE_BRACES_STATEMENTS_H
#define CODE_BRACES_STATEMENTS_H

#include "code/languages/braces/reader.h"

/* Reads the lexemes from `from` up to `to`. */
void braces_read_code(BraceReader *reader, size_t from, size_t to);

/* What the variable that is named at `at` holds, by its type or else its first value. "" when it is not declared there.
 */
Str braces_declared_value(BraceReader *reader, size_t at);

/* The arities that fit the list of parameters or arguments which opens at `at`. */
ArityRange braces_count_list(const BraceReader *reader, size_t at);

#endif
