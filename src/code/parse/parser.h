/* Makes a file's outline: through its grammar, by its headings, or in windows. */
#ifndef CODE_PARSER_H
#define CODE_PARSER_H

#include "code/parse/language.h"

/* Keeps tree-sitter's state and the languages' tables between files. For one thread. */
typedef struct Parser Parser;

Parser *parser_new(void);
void parser_free(Parser *parser);

/* How a file is read: a language's name, "markdown", "rst" or "text". */
const char *parser_format_of(Str path, Str text);

/* `text` is UTF-8 with LF line ends. The outline lives in `arena` and points into `text`. A syntax error is noted in
 * the outline and costs only the definitions that it breaks. */
Outline parser_outline(Parser *parser, Arena *arena, Str format, Str text);

#endif
