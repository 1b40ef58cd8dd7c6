/* The budget of a reply that is a list: impact, neighbors, search, symbol, grep and status. */
#ifndef OPS_CODE_LIST_BUDGET_H
#define OPS_CODE_LIST_BUDGET_H

#include "base/buf.h"
#include "code/pack/fit.h"
#include "ops/operation.h"

#define LIST_BUDGET_PARAM                                                                                      \
    {                                                                                                          \
        "budget", PARAM_INTEGER, 0, "N",                                                                       \
            .help = "The most tokens to print, in o200k_base; at least 200. JSON is whole unless it is given", \
            .fallback = "2000"                                                                                 \
    }

/* NO_BUDGET for JSON and under lode's names, unless one is given. */
size_t list_budget(const Request *request);

/* Lines are clipped only when a budget cannot hold a single row. These bound the width that is then searched for. */
enum { CLIP_BYTES_LEAST = 12, CLIP_BYTES_MOST = 300 };
#define NO_CLIP SIZE_MAX

/* Appends `lines`, each cut to about `width` bytes. A long word loses its middle, so a path keeps its line number. */
void add_clipped_lines(Buf *out, Str lines, size_t width);

#endif
