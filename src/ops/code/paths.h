/* Paths that a caller names to be opened. None leads out of the repository. */
#ifndef OPS_CODE_PATHS_H
#define OPS_CODE_PATHS_H

#include "code/corpus/corpora.h"
#include "ops/operation.h"

typedef struct {
    Corpus *corpus;
    Str path; /* from the root, with links resolved; "" is the root */
    bool is_directory;
} RepoEntry;

typedef VEC(RepoEntry) RepoEntries;

/* A relative path is from the root, as replies print it; failing that, or if it starts with "./" or "../", from the
 * command's own directory. There is one entry for each repository that has it, unless it starts with one's prefix.
 *
 * Fails with ERROR_NOT_FOUND when nothing is there, and with ERROR_INPUT when it lies outside, is git's or winnow's
 * own, or is no file or folder. */
bool paths_resolve(const Request *request, const Corpora *corpora, Str given, RepoEntries *out, Error *err);
/* A line for a text reply, about the first of `given` that was taken from the root though the command's own directory
 * has it too. Empty if there is none. */
Str paths_note_on_namesake(const Request *request, const Corpora *corpora, const StrList *given);
/* For a path that is not there: the indexed files whose path it is the end of. */
CorpusPaths paths_ending_in(const Corpora *corpora, Str given);
/* A glob for the same files, from the root, as .gitignore would have it; "" when it leads outside. */
Str paths_glob_from_root(const Request *request, Corpus *corpus, Str given);

#endif
