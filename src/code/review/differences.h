/* Asks git which files of one checkout differ from a commit, without running a filter and without reading their lines.
 * Paths are from `directory`, which may be any folder of the checkout. Results live in `arena`. */
#ifndef CODE_REVIEW_DIFFERENCES_H
#define CODE_REVIEW_DIFFERENCES_H

#include "base/error.h"

/* As git writes them, in octal. */
typedef enum {
    MODE_ABSENT = 0,
    MODE_FILE = 0100644,
    MODE_EXECUTABLE = 0100755,
    MODE_SYMLINK = 0120000,
    MODE_SUBMODULE = 0160000,
} GitMode;

static inline bool mode_is_file(GitMode mode) { return mode == MODE_FILE || mode == MODE_EXECUTABLE; }

typedef struct {
    Str path;
    GitMode old_mode;
    GitMode new_mode;
    Str old_id;
    Str new_id;  /* empty when git has not stored the file as it is now */
    Str disk_id; /* for such a file that was there before: the id that it would get, if it has no filter */

    /* How git converts it when it stores it. */
    Str filter; /* the name of a program that is set up to do so, or empty */
    Str encoding;
    bool has_ident;

    /* For a file with a filter and no `new_id`: what it was like when git last ran that filter. */
    Str seen_id;
    size_t seen_size; /* on disk; 0 when git has not looked */
    bool is_resized;
} Difference;

typedef VEC(Difference) Differences;

/* What `revision` and HEAD last had in common. Before the first commit, HEAD is a tree with no files. */
bool differences_base(Arena *arena, Str directory, Str revision, Str *base, Error *err);

/* Untracked files are among them. So is every submodule, changed or not, and may be a file that was only touched. */
bool differences_list(Arena *arena, Str directory, Str base, Differences *out, Error *err);

/* Reads what `git diff-index --raw -z` prints, up to anything that it does not understand. */
Differences differences_read(Arena *arena, Str raw);

#endif
