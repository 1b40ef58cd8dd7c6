/* Which files a server's clients may name: those under the roots that it was started with, or under an indexed
 * repository. */
#ifndef OPS_ROOTS_H
#define OPS_ROOTS_H

#include "ops/operation.h"

/* The real paths of the `given` directories. With none given, the enclosing project, if there is one. */
bool roots_choose(Arena *arena, const StrList *given, StrList *out, Error *err);
/* Replaces each path that a client can set with its real path, and fails if one lies outside. That is every PARAM_PATH
 * which is neither PARAM_LOCAL nor PARAM_IN_REPO, so a new parameter is confined unless it says otherwise. */
bool roots_confine(Request *request, const StrList *roots, Error *err);

#endif
