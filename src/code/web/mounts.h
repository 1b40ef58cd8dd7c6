/* Works out the prefixes that a router is under, from the mounts of all files.
 *
 * A router that nothing mounts is under whatever its function is under, and that under whatever its class or its file
 * is. So a function that returns a router, one that is handed one, and a module that is included whole are all alike.
 */
#ifndef CODE_WEB_MOUNTS_H
#define CODE_WEB_MOUNTS_H

#include "code/web/constants.h"

typedef VEC(WebPath) WebPaths;

/* For a route of `file`: at least one, and at most a few. Valid until the query ends. */
WebPaths mounts_prefixes(Binder *binder, FileIndex file, const WebFact *route);

/* A sentence about the mounts whose target was not found, or "". */
Str mounts_unfollowed(Binder *binder);

#endif
