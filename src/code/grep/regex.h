/* PCRE2 with its JIT, under limits that stop an expression which backtracks without end. */
#ifndef CODE_GREP_REGEX_H
#define CODE_GREP_REGEX_H

#include "base/error.h"

/* Of an expression in an error. */
enum { QUOTED_BYTES_MAX = 200 };

/* Safe to share among threads. */
typedef struct Regex Regex;

/* "^" and "$" match at each line. Fails with ERROR_INPUT, naming the expression and the place in it. */
bool regex_compile(Str expression, bool ignores_case, Regex **out, Error *err);
/* Says that it is only plain texts, which cannot backtrack, so a search need seldom stop to read the clock. */
void regex_mark_plain(Regex *regex);
/* Takes NULL. */
void regex_free(Regex *regex);

/* The memory and the allowance of time for searches. For the thread that makes it. */
typedef struct RegexRunner RegexRunner;

RegexRunner *regex_runner_new(void);
void regex_runner_free(RegexRunner *runner);
/* Call before searching in a new text, which must be valid UTF-8. Subjects are then parts of it. */
void regex_runner_begin(RegexRunner *runner, Str text);
/* The same for a text that is known to be ASCII. */
void regex_runner_begin_ascii(RegexRunner *runner, Str text);

typedef enum { REGEX_FOUND, REGEX_NOT_FOUND, REGEX_RAN_AWAY } RegexResult;

/* Bytes of the subject. */
typedef struct {
    size_t start;
    size_t end;
} RegexSpan;

/* The first match that starts at `from` or later. After REGEX_RAN_AWAY, `out->start` is at or a little before the
 * place where it did. */
RegexResult regex_find(RegexRunner *runner, const Regex *regex, Str subject, size_t from, RegexSpan *out);

#endif
