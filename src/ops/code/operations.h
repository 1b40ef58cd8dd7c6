/* The code operations, for the front ends that name them. */
#ifndef OPS_CODE_OPERATIONS_H
#define OPS_CODE_OPERATIONS_H

#include "ops/operation.h"

extern const Operation OP_CONTEXT, OP_SEARCH, OP_SYMBOL, OP_IMPACT, OP_NEIGHBORS, OP_MAP, OP_INDEX, OP_STATUS, OP_EVAL;
extern const Operation OP_GREP, OP_READ, OP_TRACE;
/* For the page: the pack that `context` prints, taken apart. It replies only in JSON. */
extern const Operation OP_PACK_PARTS;

/* Whether the request can only be about one repository, and does not say which: a review, or a map without an
 * absolute path. */
bool code_wants_one_repo(const Request *request);

/* For a repository that a server is started with. `*out` is an address that means the same from any working directory:
 * a folder's real path, or one with a scheme as it is. */
bool code_settle_address(Arena *arena, Str address, Str *out, Error *err);

extern const OperationGroup CODE_OPERATIONS;

/* Whether each target of a `read` is written as a file or as lines of one. */
bool read_asks_only_for_places(const Request *request);

#endif
