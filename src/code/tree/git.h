/* The little that the walk needs from git. All paths are absolute, and all results live in `arena`.
 *
 * Git is run only to read. The one setting through which a repository's config could make those commands start a
 * program, core.fsmonitor, is switched off. Without git installed, the answers are empty. */
#ifndef CODE_GIT_H
#define CODE_GIT_H

#include "base/str.h"

typedef struct {
    Str own;    /* holds this checkout's index; empty when `checkout` is none */
    Str common; /* holds the config and info/exclude; differs from `own` in a linked worktree */
} GitDirectories;

GitDirectories git_directories(Arena *arena, Str checkout);

/* The nearest checkout at or above `directory`, or "". */
Str git_enclosing_checkout(Arena *arena, Str directory);

/* The user's config files, whether they exist or not. */
StrList git_user_configs(Arena *arena);
/* The user's own ignore file, whether it exists or not. */
Str git_excludes_file(Arena *arena, Str checkout);

/* Files under `directory`, relative to it, that git tracks although its rules or `patterns` (one a line) ignore them.
 */
StrList git_tracked_but_ignored(Arena *arena, Str directory, Str patterns);

#endif
