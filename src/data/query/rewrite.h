/* A statement as SQLite must be given it: with what people write, and SQLite would refuse or silently misread, put
 * right.
 *
 *     user.name          "user.name"
 *     paid = 'true'      paid = true, in a column of booleans
 *     ILIKE              LIKE, which ignores case already
 *     37.123456          the double that the same digits are in a file, where SQLite would round them otherwise */
#ifndef DATA_QUERY_REWRITE_H
#define DATA_QUERY_REWRITE_H

#include "data/query/table.h"

/* Fails on what could mean two things. The result lives in `arena`, followed by a NUL. */
bool statement_rewrite(Arena *arena, const Statement *statement, const Tables *tables, Str *out, Error *err);

#endif
