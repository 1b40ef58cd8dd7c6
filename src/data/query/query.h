/* Answers one SELECT over data files, in bounded memory. docs/reference/query.md says what a user sees. */
#ifndef DATA_QUERY_QUERY_H
#define DATA_QUERY_QUERY_H

#include "data/query/result.h"

typedef struct {
    StrList paths; /* an empty one is standard input */
    Str sql;
    Str format;            /* one of FORMAT_NAMES, or empty */
    Str part;              /* a path or a sheet, or empty */
    const char *part_name; /* that parameter, as the caller would write it */
    Corrections corrections;
    ResultStyle style;
    Onlooker onlooker; /* the caller knows why it stopped, and words that error */
} QueryOptions;

/* Appends the result. */
bool query_run(const QueryOptions *options, Buf *out, Error *err);

#endif
