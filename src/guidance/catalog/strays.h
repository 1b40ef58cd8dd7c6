/* A stray is a file that was meant as guidance, but has a name or a place under which no host loads it. */
#ifndef GUIDANCE_STRAYS_H
#define GUIDANCE_STRAYS_H

#include "base/str.h"

/* For a file that no format recognises: why it never loads and how to mend that, in `arena`. Empty for one that was
 * never meant to, such as a README or a skill's reference. */
Str stray_explain(Arena *arena, Str path);

#endif
