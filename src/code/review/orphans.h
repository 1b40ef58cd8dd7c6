/* Finds the lines that still use what a change removed. */
#ifndef CODE_REVIEW_ORPHANS_H
#define CODE_REVIEW_ORPHANS_H

#include "code/graph/bind.h"
#include "code/review/changed_file.h"

typedef struct {
    Node node; /* that the line is in */
    uint32_t line;
} Site;

typedef VEC(Site) Sites;

typedef struct {
    Sites sites;        /* in the order of their files and lines */
    StrList lost_paths; /* of deleted or renamed files that are still imported */
} Orphans;

/* The result lives in the repository's arena. */
Orphans orphans_find(Binder *binder, const ChangedFiles *files);

#endif
