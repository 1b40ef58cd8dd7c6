#include "base/text/text.h"
#include "ops/code/common.h"

static bool answer(const Request *request, Repo *repo, Reply *reply, Error *err) {
    (void)err;
    const UpdateCounts *changes = &repo->changes;
    size_t unchanged = repo->files.count - MIN(changes->indexed, repo->files.count);
    bool in_memory = repo->view->place.in_memory;
    if (!request->json) {
        text_add_one_line(&reply->body, repo->root);
        buf_format(&reply->body, ": %zu indexed, %zu unchanged, %zu removed, %zu skipped%s\n", changes->indexed,
                   unchanged, changes->removed, repo->skipped, repo->skipped ? " (winnow status says why)" : "");
        if (in_memory)
            buf_add_c(&reply->body, "Nothing can be written here, so this was done in memory and is not stored.\n");
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "repo_id", repo->id);
    json_put_str(&json, "root", repo->root);
    json_put_size(&json, "scanned", repo->files.count);
    json_put_size(&json, "indexed", changes->indexed);
    json_put_size(&json, "skipped_unchanged", unchanged);
    json_put_size(&json, "removed", changes->removed);
    json_put_size(&json, "skipped", repo->skipped);
    json_put_bool(&json, "in_memory", in_memory);
    /* References are bound when they are asked about, so indexing resolves none. */
    json_put_size(&json, "resolved_imports", 0);
    json_put_size(&json, "resolved_calls", 0);
    json_put_size(&json, "resolved_extends", 0);
    json_put_size(&json, "nodes", changes->nodes);
    json_put_size(&json, "edges", changes->edges);
    reply_close_json(&json);
    return true;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    if (request_flag(request, "sync_kuzu"))
        return error_set(err, ERROR_INPUT, "--sync-kuzu is not supported: winnow keeps its graph in its own index");
    if (request_has(request, "path") && request_has(request, "repo"))
        return error_set(err, ERROR_USAGE, "name the repository once: as PATH or with --repo");
    return code_run_in(request, request_text(request, request_has(request, "path") ? "path" : "repo"), answer, reply,
                       err);
}

static const Param PARAMS[] = {
    {"path", PARAM_PATH, PARAM_POSITIONAL, "PATH", .help = "The repository, as with --repo"},
    REPO_PARAM,
    {"sync_kuzu", PARAM_FLAG, .help = "An error, as in lode"},
    {0},
};

const Operation OP_INDEX = {
    .name = "index",
    .summary = "Bring a repository's index up to date (every query does this by itself)",
    .params = PARAMS,
    .run = run,
};
