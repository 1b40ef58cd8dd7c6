#include "ops/operation.h"

extern const OperationGroup CODE_OPERATIONS;
extern const OperationGroup DATA_OPERATIONS;
extern const OperationGroup GUIDANCE_OPERATIONS;
extern const OperationGroup AGENT_OPERATIONS;

const OperationGroup *const OPERATION_GROUPS[] = {&CODE_OPERATIONS, &DATA_OPERATIONS, &GUIDANCE_OPERATIONS,
                                                  &AGENT_OPERATIONS, NULL};
