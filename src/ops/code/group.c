#include "ops/code/operations.h"

static const Operation *const OPERATIONS[] = {&OP_READ,   &OP_GREP,  &OP_CONTEXT,   &OP_SEARCH, &OP_SYMBOL,
                                              &OP_IMPACT, &OP_TRACE, &OP_NEIGHBORS, &OP_MAP,    &OP_INDEX,
                                              &OP_STATUS, &OP_EVAL,  NULL};

const OperationGroup CODE_OPERATIONS = {"Code", OPERATIONS};
