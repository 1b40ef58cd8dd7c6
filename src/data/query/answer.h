/* Runs a prepared statement, and keeps the rows that a budget could show. */
#ifndef DATA_QUERY_ANSWER_H
#define DATA_QUERY_ANSWER_H

#include "data/query/database.h"
#include "data/query/result.h"

/* Fills the empty `result` but for its notes, and counts all the rows. Finalizes `statement`. */
bool answer_collect(Database *database, sqlite3_stmt *statement, const ResultStyle *style, Result *result);

#endif
