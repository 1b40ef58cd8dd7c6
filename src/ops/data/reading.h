/* What `preview` and `query` share: which files they may read, and when they stop. */
#ifndef OPS_DATA_READING_H
#define OPS_DATA_READING_H

#include "base/stop.h"
#include "ops/operation.h"

static inline bool reading_is_for_client(const Request *request) { return request->is_tool_call || request->roots; }

/* The path to open: empty for "-" on the command line, which is standard input. A server's own input is never read. */
bool reading_path(const Request *request, Str given, Str *out, Error *err);

/* Fill in the first two. */
typedef struct {
    const Request *request;
    int64_t allowed_ns; /* 0 for no deadline */
    int64_t started_ns; /* at the first asking, so that waiting for a pipe does not count */
    int64_t next_asking_ns;
    bool has_sent_update;
    bool is_cancelled;
    bool is_late;
} Patience;

/* Wanted once the deadline has passed, or the caller has cancelled. */
Stop patience_stop(Patience *patience);

#endif
