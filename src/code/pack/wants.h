/* Which hits a pack should show, and how much of each, before any budget is applied. */
#ifndef CODE_WANTS_H
#define CODE_WANTS_H

#include "code/pack/plan.h"

/* Sets each item's `deserves_room`, `wants_whole`, `wants_links`, `is_covered`, `excerpt` and `wanted_lines`, and
 * clears the rest. Only the first `whole_count` items may be wanted whole at any length. */
void wants_plan(Pack *pack, size_t whole_count);

#endif
