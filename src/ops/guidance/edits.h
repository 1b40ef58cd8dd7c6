/* What `replay --save` shares with the page's button. */
#ifndef OPS_GUIDANCE_EDITS_H
#define OPS_GUIDANCE_EDITS_H

#include "guidance/bench/asks.h"
#include "ops/operation.h"

/* Checks an ask, adds it to the request's suite, and says so. */
bool save_ask(const Request *request, const Catalog *catalog, Ask *ask, Reply *reply, Error *err);

#endif
