/* The code that each conversation has been sent. The caller names its conversation, because a connection is not one:
 * subagents share it, and it outlasts a compaction. */
#ifndef FRONT_MCP_SESSIONS_H
#define FRONT_MCP_SESSIONS_H

#include "base/hash/ledger.h"
#include "base/hash/map.h"
#include "os/thread.h"

/* Empty when zeroed. */
typedef struct {
    Mutex lock;
    Arena arena;
    Map numbers;
    VEC(IntMap) sent;
} Sessions;

/* A copy in `arena`, so that calls run side by side. Any thread may call these two. */
Ledger sessions_recall(Sessions *sessions, Arena *arena, Str name);
/* Call it once the reply is sure to be delivered. */
void sessions_remember(Sessions *sessions, Str name, const Ledger *ledger);

void sessions_free(Sessions *sessions);

#endif
