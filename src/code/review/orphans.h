/* Finds the lines that still use what a change removed. */
#ifndef CODE_REVIEW_ORPHANS_H
#define CODE_REVIEW_ORPHANS_H

#include "code/graph/bind.h"
#include "code/review/changed_file.h"

typedef struct {
    Node node; /* that the line is in */
    uint32_t line;
    Role role; /* of its file */
} Site;

typedef VEC(Site) Sites;

typedef struct {
    Sites sites;        /* source first, then by file and line */
    StrList lost_paths; /* of deleted or renamed files that are still imported */
} Orphans;

/* The result lives in the repository's arena. */
Orphans orphans_find(Binder *binder, const ChangedFiles *files);

#endif
