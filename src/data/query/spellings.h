/* Gives selected values the form that they have in their file: 1.10 and not 1.1, true and not 1, an array and not text.
 *
 * SQLite carries none of that through a query. While rows stream, the value is the one that was just read. After a sort
 * or a join it is looked up in the file again, if its column has any form that cannot be told from the value. */
#ifndef DATA_QUERY_SPELLINGS_H
#define DATA_QUERY_SPELLINGS_H

#include "data/query/result.h"

/* Call it with every value that SQLite is given. */
void spellings_remember(Column *column, const Datum *datum);
/* Call it with each value of the result as it comes. */
void spellings_recall(Result *result, const ResultColumn *column, Datum *datum);
/* Call it once the rows are there. */
bool spellings_restore(Result *result, const Tables *tables, Error *err);

#endif
