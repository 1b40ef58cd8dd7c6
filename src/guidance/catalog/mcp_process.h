/* Runs an MCP server as a child, and exchanges lines with it. */
#ifndef GUIDANCE_MCP_PROCESS_H
#define GUIDANCE_MCP_PROCESS_H

#include "os/process/child.h"

typedef struct {
    Arena *arena;
    Children *children;
    Child *child;
    size_t taken; /* of its output */
    int64_t timeout_ms;
} McpProcess;

/* Runs `command` in the shell. Call mcp_process_stop after a failure too. */
bool mcp_process_start(Arena *arena, Str command, int64_t timeout_ms, McpProcess *server, Error *err);
/* Ends it and all that it started. */
void mcp_process_stop(McpProcess *server);

/* A failed write is not reported: the reply that then never comes says more. */
void mcp_process_send(const McpProcess *server, Str line);
/* The line is valid until the next call. Fails, with the server's last complaint, once it has ended or `timeout_ms` has
 * passed since `asked_ns`. */
bool mcp_process_next_line(McpProcess *server, int64_t asked_ns, Str *line, Error *err);

#endif
