/* Finds a git checkout's own folders without running git. All paths are absolute, and all results live in `arena`. */
#ifndef OS_CHECKOUT_H
#define OS_CHECKOUT_H

#include "base/str.h"

typedef struct {
    Str own;    /* holds this checkout's index; empty when `checkout` is none */
    Str common; /* holds the config and info/exclude; differs from `own` in a linked worktree */
} GitDirectories;

GitDirectories git_directories(Arena *arena, Str checkout);

/* The nearest checkout at or above `directory`, or "". */
Str git_enclosing_checkout(Arena *arena, Str directory);

#endif
