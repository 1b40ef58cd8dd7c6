#include "ops/data/operations.h"

static const Operation *const OPERATIONS[] = {&OPERATION_TOKENS, NULL};

const OperationGroup DATA_OPERATIONS = {"Data", OPERATIONS};
