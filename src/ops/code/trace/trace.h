/* What `trace` has found, and the two ways to write it. */
#ifndef OPS_CODE_TRACE_TRACE_H
#define OPS_CODE_TRACE_TRACE_H

#include "code/trace/order.h"
#include "ops/operation.h"

typedef struct {
    Nodes starts; /* all that have the name; the trace is from the first */
    Nodes goals;
    Trace trace;
    Layout layout;
    bool leads_back; /* there is no path, but the first goal reaches the start */
} Traced;

void trace_write_text(const Request *request, const Traced *traced, Buf *out);
void trace_write_json(const Traced *traced, Reply *reply);

#endif
