/* Which directory a command is about. */
#ifndef CODE_ROOT_H
#define CODE_ROOT_H

#include "base/error.h"

/* The real path of `chosen`; when that is empty, of the enclosing git checkout, else of the current directory.
 * Refuses the home directory and everything above it, which hold far more than a project. */
bool root_choose(Arena *arena, Str chosen, Str *out, Error *err);

/* Whether a root is plainly a project: it is in a checkout, or has a build's own file at its top. */
bool root_is_project(Arena *arena, Str root);

#endif
