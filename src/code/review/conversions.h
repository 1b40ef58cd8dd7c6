/* What git does to a file between the disk and its store, as far as that can be known without running a program. */
#ifndef CODE_REVIEW_CONVERSIONS_H
#define CODE_REVIEW_CONVERSIONS_H

#include "code/review/differences.h"

/* The bytes of a file on disk with its working-tree-encoding and its ident undone. They live in `arena`. */
Str conversions_undo(Arena *arena, const Difference *difference, Str bytes);

/* Whether git would store `bytes` under `id`, unconverted. */
bool conversions_have_id(Str bytes, Str id);

/* Whether `stored` only points at a file that git-lfs keeps. */
bool conversions_is_pointer(Str stored);
/* Whether it points at `bytes`. */
bool conversions_point_at(Str pointer, Str bytes);

#endif
