/* What a reviewer needs to know of a change: its files and lines, what still uses what it removed, and who calls and
 * tests what it altered. */
#ifndef CODE_REVIEW_CHANGES_H
#define CODE_REVIEW_CHANGES_H

#include "code/review/users.h"

typedef struct {
    ChangedFiles files; /* by role, then by path */
    StrList undecided;  /* files that were touched, and that only their filter could compare */
    Orphans orphans;
    Users users;
} Changes;

/* Compares the files as they are, untracked ones too, with where HEAD and `revision` last met. `options` picks the
 * changed files; those that use them are left out only if they are excluded by name. The result lives in the
 * repository's arena. */
bool changes_read(Corpus *corpus, Str revision, const PathFilter *filter, bool with_users, Changes *out, Error *err);

#endif
