/* The text of search and symbol: as many results as the budget holds, and a count of the others. */
#ifndef OPS_CODE_RESULT_LINES_H
#define OPS_CODE_RESULT_LINES_H

#include "ops/operation.h"

typedef struct {
    Str preface;           /* whole lines */
    StrList results;       /* each is whole lines */
    size_t past_limit;     /* how many more `limit` has left out */
    const char *narrowing; /* the advice for a tool's caller, who cannot raise the budget */
} ResultLines;

void result_lines_write(const Request *request, const ResultLines *lines, Buf *out);

#endif
