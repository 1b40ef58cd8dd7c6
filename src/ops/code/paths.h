/* Paths that a caller names to be opened. None leads out of the repository. */
#ifndef OPS_CODE_PATHS_H
#define OPS_CODE_PATHS_H

#include "code/repo.h"
#include "ops/operation.h"

typedef struct {
    Str path; /* from the root, with links resolved; "" is the root */
    bool is_directory;
} RepoEntry;

/* A relative path is from the root, as replies print it; failing that, or if it starts with "./" or "../", from the
 * command's own directory. Fails with ERROR_NOT_FOUND when nothing is there, and with ERROR_INPUT when it lies outside,
 * is git's or winnow's own, or is no file or folder. */
bool paths_resolve(const Request *request, Repo *repo, Str given, RepoEntry *out, Error *err);
/* For a path that is not there: the indexed files whose path it is the end of. */
FileIndexes paths_ending_in(Repo *repo, Str given);
/* A glob for the same files, from the root, as .gitignore would have it; "" when it leads outside. */
Str paths_glob_from_root(const Request *request, Repo *repo, Str given);

#endif
