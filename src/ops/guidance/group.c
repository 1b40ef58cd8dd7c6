#include "ops/guidance/guidance.h"

static const Operation *const OPERATIONS[] = {
    &OPERATION_CATALOG, &OPERATION_NEW_ASKS, &OPERATION_BENCH,  &OPERATION_RUNS,
    &OPERATION_COMPARE, &OPERATION_REWORD,   &OPERATION_REPLAY, NULL};

const OperationGroup GUIDANCE_OPERATIONS = {"Guidance", OPERATIONS};
