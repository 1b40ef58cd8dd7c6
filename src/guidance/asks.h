/* Asks: the tasks that a selector is tried on, with the items that it should and should not pick.
 *
 *     ## Ask 1 — billing page
 *
 *     Build a billing settings page.
 *
 *     expect: foundation.layout, foundation.controls
 *     poison: context.conversation
 *
 * Everything lives in the arena. Every expected and poison id is on the catalog's menu. */
#ifndef GUIDANCE_ASKS_H
#define GUIDANCE_ASKS_H

#include "guidance/catalog.h"

typedef struct {
    int64_t number;
    Str title; /* never sent to a selector; may be empty */
    Str text;
    StrList expected; /* each id once */
    StrList poison;
    StrList discount; /* kept for other readers of the file, and otherwise ignored */
} Ask;

typedef VEC(Ask) AskList;

/* Reads an asks.md. A failure lists each fault as "NAME:LINE: cause". */
bool asks_parse(Arena *arena, Str name, Str text, const Catalog *catalog, AskList *out, Error *err);
bool asks_read(Arena *arena, Str path, const Catalog *catalog, AskList *out, Error *err);

/* Appends the ids of a comma-separated list. */
void ask_add_ids(Arena *arena, Str list, StrList *ids);
/* Checks an ask that did not come from a file. Fails with ERROR_USAGE. */
bool ask_check(Arena *arena, const Ask *ask, const Catalog *catalog, Error *err);
/* Reads and checks an object with `ask`, and perhaps `expected`, `poison`, `title` and `n`. */
bool ask_from_json(Arena *arena, const Json *object, const Catalog *catalog, Ask *out, Error *err);

#endif
