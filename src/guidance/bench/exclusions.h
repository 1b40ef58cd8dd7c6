/* Descriptions often say what an item is not for: "Do not use for spreadsheets". Those words are no point in its
 * favour. Only English is understood. */
#ifndef GUIDANCE_EXCLUSIONS_H
#define GUIDANCE_EXCLUSIONS_H

#include "base/str.h"

/* The description without those clauses, in `arena`. */
Str exclusions_removed(Arena *arena, Str description);

#endif
