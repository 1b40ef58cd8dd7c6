#include "ops/operation.h"

static const Operation *const OPERATIONS[] = {NULL};

const OperationGroup CODE_OPERATIONS = {"Code", OPERATIONS};
