#include "ops/code/common.h"

#include "base/text/path.h"
#include "code/pack/pack.h"
#include "code/tree/root.h"
#include "ops/roots.h"

enum { COUNT_MAX = 1000000 };

typedef struct {
    const Request *request;
    CodeHandler *handler;
    Reply *reply;
} Call;

static bool call_handler(Repo *repo, void *context, Error *err) {
    const Call *call = context;
    call->reply->body.len = 0;
    if (call->request->ledger) call->request->ledger->added.count = 0;
    return call->handler(call->request, repo, call->reply, err);
}

bool code_run_in(const Request *request, Str directory, CodeHandler *handler, Reply *reply, Error *err) {
    RepoPlace place = {.data_dir = request->data_dir, .progress = request->progress};
    return root_choose(request->arena, directory, &place.root, err) && roots_check(request, place.root, err) &&
           roots_record(request, place.root, err) &&
           repo_query(request->arena, &place, call_handler, &(Call){request, handler, reply}, err);
}

bool code_run(const Request *request, const char *subject, CodeHandler *handler, Reply *reply, Error *err) {
    Str text = str_trim(request_text(request, subject));
    if (!text.len) return error_set(err, ERROR_USAGE, "the %s is empty", subject);
    Str directory = request_text(request, "repo");
    if (!directory.len && node_id_repository(text).len) {
        Registry owners = roots_registry(request, node_id_repository(text));
        if (owners.count) directory = owners.items[0].state.root;
    }
    return code_run_in(request, directory, handler, reply, err);
}

bool code_check_budget(const Request *request, Error *err) {
    int64_t budget = request_integer(request, "budget");
    return budget >= PACK_BUDGET_MIN ||
           error_set(err, ERROR_USAGE, "a budget of %lld tokens is too small: the least is %d", (long long)budget,
                     PACK_BUDGET_MIN);
}

size_t code_count(const Request *request, const char *name, size_t least) {
    int64_t value = request_integer(request, name);
    return value < (int64_t)least ? least : (size_t)MIN(value, COUNT_MAX);
}

Str code_path_in_repo(Repo *repo, Str given) {
    Str from_root = path_normalize(repo->arena, given);
    Str real;
    Error ignored;
    bool under_root = !str_starts(from_root, S("/")) && !str_starts(given, S(".")) &&
                      fs_info(path_join(repo->arena, repo->root, from_root)).kind != FS_MISSING;
    if (under_root || !fs_resolve(repo->arena, given, &real, &ignored) || !path_is_within(real, repo->root))
        return from_root;
    return str_skip(real, repo->root.len + 1);
}

static StrList paths_in_repo(const Request *request, Repo *repo, const char *name) {
    StrList paths = {0};
    const StrList *given = request_list(request, name);
    for (size_t i = 0; i < given->count; i++) vec_push(repo->arena, &paths, code_path_in_repo(repo, given->items[i]));
    return paths;
}

RankOptions code_rank_options(const Request *request, Repo *repo) {
    return (RankOptions){.limit = code_count(request, "limit", 1),
                         .excluded_paths = paths_in_repo(request, repo, "exclude_path"),
                         .included_paths = paths_in_repo(request, repo, "path")};
}

bool code_check_paths(Repo *repo, const RankOptions *options, Error *err) {
    for (size_t i = 0; i < options->included_paths.count; i++) {
        RankOptions one = {.included_paths = {&options->included_paths.items[i], 1, 1}};
        FileIndex file = 0;
        while (file < repo->files.count && rank_excludes(&one, repo_path(repo, file))) file++;
        if (file == repo->files.count)
            return error_set(err, ERROR_NOT_FOUND, "%.*s holds no indexed file of %.*s",
                             STR_ARG(options->included_paths.items[i]), STR_ARG(repo->root));
    }
    return true;
}
