/* Scores retrieval on a repository's own tasks: does a task's text lead to the files that answer it? */
#ifndef CODE_EVALUATION_H
#define CODE_EVALUATION_H

#include "base/stop.h"
#include "code/corpus/corpora.h"

typedef struct {
    Str query;
    Str commit; /* whose tree is searched; empty for the files as they are */
    StrList files;
    size_t rank; /* of the first of `files` among the distinct files found, from 1; or 0 */
} Task;

typedef VEC(Task) Tasks;

/* The latest `count` commits that changed a few existing files: the message is the task, and the parent the tree. */
bool tasks_from_history(Arena *arena, Str root, size_t count, Tasks *out, Error *err);
/* JSON Lines of {"query": ..., "files": [...], "commit": ...}; the commit may be left out. */
bool tasks_from_file(Arena *arena, Str path, Tasks *out, Error *err);

/* Sets each rank. Past trees are written under the data directory and removed afterwards; the repository is only read.
 */
bool tasks_score(Arena *arena, const CorpusPlace *place, Tasks *tasks, Stop stop, Error *err);

#endif
