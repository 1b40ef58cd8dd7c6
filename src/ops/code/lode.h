/* The code operations as lode's callers expect them: with its defaults, and over every indexed repository. */
#ifndef OPS_CODE_LODE_H
#define OPS_CODE_LODE_H

#include "ops/operation.h"

/* Runs any operation. A query that names no repository goes to the one that its node id belongs to, else to `project`,
 * else, if that is empty, to all that are indexed. */
bool lode_run(Request *request, Str project, Reply *reply, Error *err);
/* A parameter's default under lode's names and routes, or NULL. */
const char *lode_fallback(const Operation *operation, const Param *param);

#endif
