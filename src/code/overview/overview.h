/* A first look at a repository, a folder or a file: what it is, where to start, what its parts hold, and the files and
 * definitions that the rest leans on most. Each list has its most telling items first, so any start of it can be shown.
 */
#ifndef CODE_OVERVIEW_OVERVIEW_H
#define CODE_OVERVIEW_OVERVIEW_H

#include "code/overview/findings.h"

typedef struct {
    size_t files;
    Tallies folders; /* directly inside, by their path, largest first */
    Str about;       /* on one line; may be empty */
    Tallies languages;
    Signposts signposts[SIGN_KINDS];
    FolderSummaries parts;
    Landmarks landmarks; /* spread over the folders in proportion to their code */
} Overview;

/* `path` is from the root; "" for all of it. The outlines of at most `landmark_limit` files are weighed. */
Overview overview_of(Corpus *corpus, Str path, size_t landmark_limit);

#endif
