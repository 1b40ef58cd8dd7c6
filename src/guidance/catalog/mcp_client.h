/* Asks a live MCP server for its tools, over its standard input and output. No tool is ever called. */
#ifndef GUIDANCE_MCP_CLIENT_H
#define GUIDANCE_MCP_CLIENT_H

#include "base/str.h"

/* Runs `command` in the shell, so it must be the user's own words. Reads every page of the list, in a revision with a
 * handshake or in the stateless one, then ends the server and all that it started.
 *
 * Gives a tools/list result in `arena`. When the server fails, or takes over `timeout_ms` for one reply, that result
 * has an `error`, and whatever tools came before it. */
Str mcp_list_tools(Arena *arena, Str command, int64_t timeout_ms);

#endif
