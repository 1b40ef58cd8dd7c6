/* The MCP tools: each is an operation, with the few parameters and few words that a model should see. */
#ifndef FRONT_MCP_TOOLS_H
#define FRONT_MCP_TOOLS_H

#include "ops/operation.h"

/* The argument that names a conversation, so that code which it was sent is only named. */
#define TOOL_SESSION "session"

/* `"tools": [...]`, inside an object that is open. */
void tools_put_list(JsonWriter *json, Arena *arena);
/* NULL when there is no such tool. */
const Operation *tools_find(Str name);
/* Fills a request from a call's arguments, which may be NULL. Fails with ERROR_USAGE. */
bool tools_read_arguments(Request *request, const Json *arguments, Error *err);

#endif
