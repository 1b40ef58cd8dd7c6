/* The files that a grep request covers, from its paths, globs and types. */
#ifndef OPS_CODE_GREP_FILES_H
#define OPS_CODE_GREP_FILES_H

#include "code/grep/tally.h"
#include "code/remote/wish.h"
#include "ops/operation.h"

typedef struct {
    CorpusPaths paths;           /* by corpus, then by path */
    bool is_one_named_file;      /* so a reply need not name it again */
    VEC(UnsearchedFile) refused; /* the paths that were given and cannot be searched */
} GrepFiles;

/* Fails for an unknown type, and when no path that was given is good. */
bool grep_files_read(const Request *request, const Corpora *corpora, GrepFiles *out, Error *err);

/* Wishes for the remote files among them that the pattern may match; with no pattern, for them all. */
bool grep_files_wish(const Request *request, const Corpora *local, const PatternSpec *spec, RemoteWish *wish,
                     Error *err);
/* The paths to search, as they were typed. */
StrList grep_paths_given(const Request *request);

#endif
