/* What people expect of SQL on data, and SQLite lacks: number, REGEXP, median, quantile and stddev. */
#ifndef DATA_QUERY_FUNCTIONS_H
#define DATA_QUERY_FUNCTIONS_H

#include <sqlite3.h>
#include <stdbool.h>

bool functions_register(sqlite3 *handle);

#endif
