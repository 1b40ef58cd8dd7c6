/* Orders names as JavaScript's localeCompare does, whatever the user's locale, so that a menu is the same everywhere.
 *
 * It is exact for ASCII. Accented Latin letters sort with their base letters, and other scripts by code point. */
#ifndef GUIDANCE_COLLATE_H
#define GUIDANCE_COLLATE_H

#include "base/str.h"

/* Negative, zero or positive, like strcmp. */
int collate(Str a, Str b);

#endif
