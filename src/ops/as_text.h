/* For the page, which shows what a reply would cost an agent. */
#ifndef OPS_AS_TEXT_H
#define OPS_AS_TEXT_H

#include "ops/operation.h"

/* As operation_run, but the reply is JSON with the `text` that the command prints, and its `tokens`. */
bool as_text_run(Request *request, Reply *reply, Error *err);

#endif
