/* What winnow asks of git. All paths are absolute, and all results live in `arena`.
 *
 * Git never changes a repository here, and the settings through which a repository's config could start a program
 * (fsmonitor, hooks, filters, lazy fetches) are switched off. Calls that cannot fail give nothing when git is missing.
 */
#ifndef CODE_GIT_H
#define CODE_GIT_H

#include "base/error.h"
#include "os/checkout.h"

typedef struct {
    StrList files;     /* that git reads its settings from, or would if they existed */
    Str excludes_file; /* the user's own ignore rules */
    bool ignores_case; /* in its rules, as on a disk shared with Windows or macOS */
} GitConfig;

GitConfig git_config(Arena *arena, Str checkout, GitDirectories directories);

/* Files under `directory`, relative to it, that git tracks although its rules or `patterns` (one a line) ignore them.
 * False when git cannot say. */
bool git_tracked_but_ignored(Arena *arena, Str directory, Str patterns, StrList *out);

/* Runs git in `directory`, with its own index unless `index_file` names another. Fails with git's own cause. */
bool git_run(Arena *arena, Str directory, const StrList *words, const char *index_file, Str *output, Error *err);
bool git_run_with_input(Arena *arena, Str directory, const StrList *words, Str input, Str *output, Error *err);
/* With "--" and `paths` after the words, in as many runs as their length needs; the outputs are joined. */
bool git_run_on_paths(Arena *arena, Str directory, const StrList *words, const StrList *paths, Str *output, Error *err);
/* Split at spaces. */
StrList git_words(Arena *arena, const char *words);
/* The same, after settings that switch off every configured filter: for commands that read or write files' content. */
bool git_without_filters(Arena *arena, Str directory, const char *words, StrList *out, Error *err);
/* The id of the commit that `revision` names. */
bool git_commit(Arena *arena, Str directory, Str revision, Str *id, Error *err);

#endif
