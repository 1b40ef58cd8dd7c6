/* Finds SQL that is written in a function, by the words that start a statement. */
#ifndef CODE_TRACE_SQL_H
#define CODE_TRACE_SQL_H

#include "code/corpus/node.h"

/* The line of its first statement that writes, else of its first that reads; or 0. With a `table`, only a statement
 * that names it counts. */
uint32_t sql_line_in(Node node, Str table);

bool sql_line_writes(Str line);

#endif
