/* What a user is told besides the rows: how to mend a statement, and what may make an answer mislead. */
#ifndef DATA_QUERY_ADVICE_H
#define DATA_QUERY_ADVICE_H

#include "data/query/table.h"

/* `path_name` is the parameter that picks a path or a sheet, as the caller would write it. */

/* Adds to the message that SQLite gave for a statement that it could not prepare. */
void advise_on_error(Arena *arena, const Tables *tables, const char *path_name, Error *err);
/* After a run. The notes live in `arena`. */
StrList advise_on_result(Arena *arena, const Tables *tables, const char *path_name);

#endif
