/* Keeps Codex from starting the user's MCP servers, which run outside its sandbox. */
#ifndef GUIDANCE_CODEX_SERVERS_H
#define GUIDANCE_CODEX_SERVERS_H

#include "base/str.h"

/* A setting for its -c that switches off each server in the config.toml of its folder, `home`. In `arena`. */
Str codex_servers_off(Arena *arena, Str home);

#endif
