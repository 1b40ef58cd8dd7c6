/* The data job's operations, each defined in the file of its name. */
#ifndef OPS_DATA_OPERATIONS_H
#define OPS_DATA_OPERATIONS_H

#include "ops/operation.h"

extern const Operation OPERATION_SELECT;
extern const Operation OPERATION_VERIFY;
extern const Operation OPERATION_RESTORE;
extern const Operation OPERATION_PREVIEW;
extern const Operation OPERATION_QUERY;
extern const Operation OPERATION_TOKENS;

/* For the page. They reply only in JSON. */
extern const Operation OPERATION_DATA_FILES;
extern const Operation OPERATION_SIDECAR;

#endif
