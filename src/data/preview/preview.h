/* A lossy sketch of a data file that is too big to read: its shape, types, ranges, common values and some records.
 *
 * It is read in bounded memory, and ends with a query that runs. */
#ifndef DATA_PREVIEW_PREVIEW_H
#define DATA_PREVIEW_PREVIEW_H

#include "base/buf.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/stop.h"
#include "tokens/count.h"

enum { PREVIEW_BUDGET = 1500, PREVIEW_BUDGET_MIN = 200 };
/* The same default, for an operation's table. */
#define PREVIEW_BUDGET_TEXT "1500"

typedef struct {
    const Tokenizer *tokenizer;
    size_t budget; /* for all that is appended; at least PREVIEW_BUDGET_MIN */
    bool json;
    const Progress *progress; /* or NULL */
    Stop stop;
    Str format;       /* one of FORMAT_NAMES, or empty */
    Str part;         /* a path or a sheet, or empty */
    bool is_for_tool; /* the query at the end is written as a tool's arguments, not as a command */
} PreviewOptions;

/* An empty `path` is standard input. */
bool preview_file(Str path, const PreviewOptions *options, Buf *out, Error *err);

#endif
