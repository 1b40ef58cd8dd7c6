/* The shell's patterns: `*`, `?`, `[a-z]` and `\`. No wildcard matches a slash. */
#ifndef OS_WILDCARD_H
#define OS_WILDCARD_H

#include "base/str.h"

bool wildcard_matches(Str pattern, Str text);
bool wildcard_matches_caseless(Str pattern, Str text);

#endif
