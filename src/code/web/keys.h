/* The names under which the index lists a file for its web facts, so that a query reads only the outlines that matter.
 * They are looked up as references are, and no identifier is spelled like one. */
#ifndef CODE_WEB_KEYS_H
#define CODE_WEB_KEYS_H

#include "code/parse/web_fact.h"

#define WEB_KEY_ROUTES S("web routes")
#define WEB_KEY_REQUESTS S("web requests")
/* Mounts and prefixes. */
#define WEB_KEY_MOUNTS S("web mounts")

/* A route whose handler has this name, in any case and with any underscores, and has no reference. */
Str web_key_of_handler(Arena *arena, Str name);
/* A request with this literal segment in its path. */
Str web_key_of_request(Arena *arena, Str segment);

/* All of one fact's, in `arena`. */
StrList web_keys_of(Arena *arena, const WebFact *fact);

#endif
