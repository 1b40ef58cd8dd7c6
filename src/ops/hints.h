/* Words that tell a caller how to get more, in the form that this caller can use: a command's flags, or a tool's
 * arguments. Name only an argument that the tool lists, in front/mcp/tools.c. Results live in the request's arena. */
#ifndef OPS_HINTS_H
#define OPS_HINTS_H

#include "ops/operation.h"

/* "--neighbor-limit" on the command line; "neighbor_limit" for a tool. */
const char *hint_parameter(const Request *request, const char *name);
/* "--offset 40" on the command line; "offset=40" for a tool. */
const char *hint_setting(const Request *request, const char *name, size_t value);
/* "winnow read" on the command line; "read" for a tool. */
const char *hint_operation(const Request *request, const char *name);

#endif
