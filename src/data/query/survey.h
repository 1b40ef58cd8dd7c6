/* Finds a table's columns, and what they hold. */
#ifndef DATA_QUERY_SURVEY_H
#define DATA_QUERY_SURVEY_H

#include "data/query/pass.h"

/* Each ends by declaring the columns. Of a delimited file, the second looks only at the columns that are used. */
bool survey_start(Table *table, Error *err);
bool survey_whole(Table *table, Error *err);

/* Adds the present record to the survey. True if it has a field that was not known. */
bool survey_record(Pass *pass);

#endif
