/* Asks: the tasks that a selector is tried on, with the items that it should and should not pick.
 *
 *     ## Ask 1 — billing page
 *
 *     Build a billing settings page.
 *
 *     expect: foundation.layout, foundation.controls
 *     poison: context.conversation
 *
 * "expect: none" says that nothing should be picked, and "holdout: yes" keeps an ask out of the examples that a new
 * wording is drawn from. A block whose only text is ASK_BLANK is not an ask yet.
 *
 * Everything lives in the arena. Every expected and poison id is that of an item of the catalog. */
#ifndef GUIDANCE_ASKS_H
#define GUIDANCE_ASKS_H

#include "base/json/json_writer.h"
#include "guidance/catalog/catalog.h"

#define ASK_BLANK "(write the ask here)"

typedef struct {
    int64_t number;
    Str title; /* never sent to a selector; may be empty */
    Str text;
    StrList expected; /* each id once */
    StrList poison;
    StrList discount; /* kept for other readers of the file, and otherwise ignored */
    bool expects_none;
    bool is_held_out;
} Ask;

typedef VEC(Ask) AskList;

/* An ask on its way into a suite. */
typedef struct {
    Ask ask;
    Str place;     /* where it is from, for a person */
    Str refusal;   /* why it is left out; empty while nothing stands in its way */
    bool is_known; /* it is left out only because the suite says the same already */
} Candidate;

typedef VEC(Candidate) Candidates;

/* Reads an asks.md. A failure lists each fault as "NAME:LINE: cause". */
bool asks_parse(Arena *arena, Str name, Str text, const Catalog *catalog, AskList *out, Error *err);
bool asks_read(Arena *arena, Str path, const Catalog *catalog, AskList *out, Error *err);

/* Appends the ids of a comma-separated list. */
void ask_add_ids(Arena *arena, Str list, StrList *ids);
/* Whether the list is just "none", and no item has that name. */
bool ask_ids_say_none(const Catalog *catalog, const StrList *ids);
/* An item may be given by its host's name for it. This gives each by its id, once; any other name stays as it is. */
StrList ask_own_ids(Arena *arena, const Catalog *catalog, const StrList *names);
/* `text` as a user would put it without calling a skill by name: a leading "/name" or "$name" goes, and a later "$name"
 * loses its sign. A name is an item's, or one of `called`. */
Str ask_unprompted(Arena *arena, const Catalog *catalog, const StrList *called, Str text);
/* Checks an ask that did not come from a file, and gives each item in it by its id. Fails with ERROR_USAGE. */
bool ask_check(Arena *arena, Ask *ask, const Catalog *catalog, Error *err);
/* Reads and checks an object with `ask`, and perhaps `expected`, `expectsNone`, `poison`, `holdout`, `title` and `n`.
 */
bool ask_from_json(Arena *arena, const Json *object, const Catalog *catalog, Ask *out, Error *err);
/* Writes those members into an open object. `expected` is a list, empty or not. */
void ask_put_json(JsonWriter *json, const Ask *ask);

/* Adds asks at the end of an asks.md, which is made if need be, in one write. What was there stays byte for byte.
 * Each candidate gets the next number, or a refusal: it fails ask_check, or the file has its text already. Fails only
 * when the file cannot be read or written. */
bool asks_append(Arena *arena, Str path, const Catalog *catalog, Candidates *candidates, Error *err);
/* Likewise adds blanks to fill in, for each listed item of the user's that nothing there expects, and for "none". */
bool asks_append_blanks(Arena *arena, Str path, const Catalog *catalog, size_t *count, Error *err);

/* Whether it says what must or must not be picked. */
static inline bool ask_is_labelled(const Ask *ask) {
    return ask->expected.count || ask->expects_none || ask->poison.count;
}
/* Whether it says all that should be picked, so that any other pick is wrong. */
static inline bool ask_is_complete(const Ask *ask) { return ask->expected.count || ask->expects_none; }

#endif
