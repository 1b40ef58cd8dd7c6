#include "ops/operation.h"

static const Operation *const OPERATIONS[] = {NULL};

const OperationGroup GUIDANCE_OPERATIONS = {"Guidance", OPERATIONS};
