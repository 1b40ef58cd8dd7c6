/* Reads what `git diff` prints. */
#ifndef CODE_PATCH_H
#define CODE_PATCH_H

#include "base/str.h"

/* The options that give the form read here, whatever git's settings are. */
#define PATCH_OPTIONS                                                                                    \
    "-U0 --inter-hunk-context=0 --no-color --text --no-renames --no-ext-diff --no-textconv --no-prefix " \
    "--ignore-submodules"

/* Lines of the new file. With a `count` of 0, lines were only deleted, after line `first`. */
typedef struct {
    uint32_t first;
    uint32_t count;
} Hunk;

typedef struct {
    Str path;
    bool is_deleted;
    VEC(Hunk) hunks;
    StrList removed_lines;
} PatchFile;

typedef VEC(PatchFile) Patch;

/* The result lives in `arena` or points into `text`. What it does not understand, it passes over. */
Patch patch_read(Arena *arena, Str text);

#endif
