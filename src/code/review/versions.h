/* Reads both versions of every file that has changed, in a checkout and in its submodules. */
#ifndef CODE_REVIEW_VERSIONS_H
#define CODE_REVIEW_VERSIONS_H

#include "code/review/changed_file.h"
#include "code/search/hit.h"
#include "code/search/options.h"

typedef struct {
    Corpus *corpus;
    const PathFilter *filter;
    ChangedFiles files; /* with `before`, `after` and `notes`; one that came or went is here even if it is excluded */
    StrList undecided;  /* files that were touched, and that only their filter could compare */
    size_t allowance;   /* the bytes of memory that may still be spent on text */
    Str data_dir;       /* winnow's own files there are no change */
} Versions;

/* Compares the files as they are, untracked ones too, with where HEAD and `revision` last met. Set `corpus` and
 * `filter` first. The corpus must be a checkout. The results live in the repository's arena. */
bool versions_read(Versions *versions, Str revision, Error *err);

#endif
