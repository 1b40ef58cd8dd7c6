#include "ops/operation.h"

static const Operation *const OPERATIONS[] = {NULL};

const OperationGroup DATA_OPERATIONS = {"Data", OPERATIONS};
