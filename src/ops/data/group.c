#include "ops/data/operations.h"

static const Operation *const OPERATIONS[] = {
    &OPERATION_SELECT,
    &OPERATION_VERIFY,
    &OPERATION_RESTORE,
    &OPERATION_PREVIEW,
    &OPERATION_QUERY,
    &OPERATION_TOKENS,
    NULL,
};

const OperationGroup DATA_OPERATIONS = {"Data", OPERATIONS};
