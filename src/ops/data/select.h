/* `select`, for the operations that build on it. */
#ifndef OPS_DATA_SELECT_H
#define OPS_DATA_SELECT_H

#include "data/select/select.h"
#include "ops/operation.h"

/* It lives in the request's arena. */
typedef struct {
    SelectOptions options;
    const Selection *selections; /* one for each path */
    size_t count;
    Str report; /* JSON, with a line end */
} Selected;

/* Carries out a request of OPERATION_SELECT, with the report verified and saved if it asks for that. */
bool select_run(const Request *request, Selected *out, Error *err);

#endif
