/* Finds the list of ids in what a model wrote. */
#ifndef GUIDANCE_SELECTORS_ID_LIST_H
#define GUIDANCE_SELECTORS_ID_LIST_H

#include "base/str.h"

/* Passes over thinking, code fences and prose to a JSON array of strings. Of several different arrays, the one that
 * stands on lines of its own is meant. In a reply that `was_cut` short, an array inside a sentence is not yet an
 * answer. Returns NULL, or why no list can be taken: it never guesses. */
const char *id_list_find(Arena *arena, Str reply, bool was_cut, StrList *ids);

#endif
