/* What differs on the command line under the names lode and loded. ops/code/lode.h has the rest. */
#ifndef FRONT_LODE_H
#define FRONT_LODE_H

#include "ops/operation.h"

/* lode's commands. Ends with NULL. */
extern const OperationGroup *const LODE_GROUPS[];

/* The data directory when no flag names one; "" when there is none. */
Str lode_data_dir(Arena *arena);
/* In place of operation_run. Replies in JSON unless a person is reading. */
bool lode_run_command(Request *request, Reply *reply, Error *err);

#endif
