/* What the code operations share: their parameters, and opening the repository. */
#ifndef OPS_CODE_COMMON_H
#define OPS_CODE_COMMON_H

#include "code/corpus/node.h"
#include "ops/code/remote/answer.h"
#include "ops/operation.h"

#define REPO_PARAM                                                                              \
    {                                                                                           \
        "repo", PARAM_PATH, 0, "DIR",                                                           \
            .help = "The repository (default: the enclosing git checkout, else this directory)" \
    }
#define REPOS_PARAM                                                                           \
    {                                                                                         \
        "repo", PARAM_PATH, PARAM_REPEATED | PARAM_USUALLY_ONE | PARAM_CORPUS, "DIR",         \
            .help = "A repository (default: the enclosing git checkout, else this directory)" \
    }
#define IN_PARAM                                                                \
    {                                                                           \
        "in", PARAM_TEXT, PARAM_REPEATED | PARAM_USUALLY_ONE, "PACKAGE",        \
            .help = "Look in this installed package, and not in the repository" \
    }
#define QUERY_PARAM                                                                                                 \
    {                                                                                                               \
        "query", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_PHRASE, "QUERY",                             \
            .help = "A task, a question, a name, a file:line or a pasted traceback; - reads it from standard input" \
    }
#define BUDGET_PARAM(tokens)                                                                              \
    {                                                                                                     \
        "budget", PARAM_INTEGER, 0, "N", .help = "The most tokens to print, in o200k_base; at least 200", \
                                         .fallback = (tokens)                                             \
    }
#define PATH_PARAM \
    { "path", PARAM_PATH, PARAM_REPEATED | PARAM_IN_REPO, "PATH", .help = "Keep to this file, directory or glob" }
#define EXCLUDE_PARAM                                                       \
    {                                                                       \
        "exclude_path", PARAM_PATH, PARAM_REPEATED | PARAM_IN_REPO, "PATH", \
            .help = "Leave out this file, directory or glob"                \
    }

/* Writes a reply from open repositories. It may run more than once; the reply is empty each time. */
typedef bool CodeHandler(const Request *request, const Corpora *corpora, Reply *reply, Error *err);

/* Opens the repositories (none for the default), each with its index brought up to date. */
bool code_run_in(const Request *request, const StrList *addresses, CodeHandler *handler, Reply *reply, Error *err);
/* The same for the request's `repo`, after checking that the parameter `subject` is not blank. When the subject is a
 * node id and no repository is named, the id says which. The operation has REMOTE_PARAM, and so covers remote
 * repositories too. `subject` may be NULL. */
bool code_run_wide(const Request *request, const char *subject, Wisher *wisher, CodeHandler *handler, Reply *reply,
                   Error *err);
/* For what only makes sense in one repository: fails if the request's `repo` names several. `what` is for the message.
 */
bool code_check_one_repo(const Request *request, const char *what, Error *err);

/* Runs a handler, and ends its text with `line`, within the budget. `line` has its line end, or is empty. */
bool code_answer_with_line(const Request *request, const Corpora *corpora, CodeHandler *handler, Str line, Reply *reply,
                           Error *err);

/* Wanted once the request's caller has cancelled it. */
Stop code_stop(const Request *request);

/* Refuses a `budget` that is too small to answer in. */
bool code_check_budget(const Request *request, Error *err);
/* How much of the `budget` is the handler's to spend. */
size_t code_budget(const Request *request);
/* An integer parameter as a count: never less than `least`. */
size_t code_count(const Request *request, const char *name, size_t least);

#endif
