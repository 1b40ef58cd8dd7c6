/* The names that one slip of the keyboard would turn into a given one. */
#ifndef CODE_SLIPS_H
#define CODE_SLIPS_H

#include "base/str.h"

/* With one letter, digit or underscore added or changed, one byte dropped, or two neighbours swapped. Some come twice.
 * None for a name of over 64 bytes. */
StrList slips_of(Arena *arena, Str name);

#endif
