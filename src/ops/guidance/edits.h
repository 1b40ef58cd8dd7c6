/* What `asks`, `replay --save` and the page's button share. */
#ifndef OPS_GUIDANCE_EDITS_H
#define OPS_GUIDANCE_EDITS_H

#include "guidance/bench/asks.h"
#include "ops/operation.h"

/* Checks an ask, adds it to the request's suite, and says so. */
bool save_ask(const Request *request, const Catalog *catalog, Ask *ask, Reply *reply, Error *err);
/* The same for many, naming each that is left out. The reply is a failure when the suite ends up with none of them. */
bool save_asks(const Request *request, const Catalog *catalog, Candidates *candidates, Reply *reply, Error *err);

#endif
