/* Fits a finished JSON reply to a budget, by shortening its lists and, if it must, its longer texts. */
#ifndef OPS_CODE_JSON_BUDGET_H
#define OPS_CODE_JSON_BUDGET_H

#include "ops/operation.h"

/* Rewrites the reply's object with every key kept and `truncated` added. Does nothing when no budget was given. */
bool json_fit_budget(const Request *request, Reply *reply, Error *err);

#endif
