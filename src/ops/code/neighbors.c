#include "base/text.h"
#include "ops/code/common.h"
#include "ops/code/edge_lists.h"

static void write_text(Buf *out, Repo *repo, const Nodes *targets, const Edges *incoming, const Edges *outgoing,
                       size_t limit) {
    buf_add_c(out, "## ");
    add_node(out, repo, targets->items[0]);
    buf_add_char(out, '\n');
    write_edges(out, repo, incoming, true, true, limit);
    write_edges(out, repo, outgoing, false, true, limit);
    if (targets->count > 1)
        buf_format(out, "%zu more with this name: choose one as path:line (winnow symbol lists them)\n",
                   targets->count - 1);
}

static bool answer(const Request *request, Repo *repo, Reply *reply, Error *err) {
    (void)err;
    Str text = str_trim(request_text(request, "node_id"));
    size_t limit = code_count(request, "limit", 1);
    Nodes targets = find_targets(repo, text);
    Node node = targets.count ? targets.items[0] : NO_NODE;
    Binder binder = binder_new(repo);
    Edges incoming = targets.count ? edges_incoming(&binder, node, EDGES_ALL_FILES) : (Edges){0};
    Edges outgoing = targets.count ? edges_outgoing(&binder, node) : (Edges){0};
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        put_node(&json, "node", repo, node);
        json_put_size(&json, "incoming_total", put_edges(&json, "incoming", repo, node, &incoming, ALL_EDGES, limit));
        json_put_size(&json, "outgoing_total", put_edges(&json, "outgoing", repo, node, &outgoing, ALL_EDGES, limit));
        reply_close_json(&json);
    } else if (targets.count) {
        write_text(&reply->body, repo, &targets, &incoming, &outgoing, limit);
    } else {
        buf_add_c(&reply->body, "No node has the id or name ");
        text_add_one_line(&reply->body, text);
        buf_add_c(&reply->body, ".\n");
    }
    return true;
}

static bool run(const Request *request, Reply *reply, Error *err) {
    return code_run(request, "node_id", answer, reply, err);
}

static const Param PARAMS[] = {
    {"node_id", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL, "NODE",
     .help = "An id from a JSON reply, a name, or path:line"},
    REPO_PARAM,
    {"limit", PARAM_INTEGER, 0, "N", .help = "The most edges in each direction", .fallback = "80"},
    {0},
};

const Operation OP_NEIGHBORS = {
    .name = "neighbors",
    .summary = "List the edges into and out of one node",
    .examples = "winnow neighbors Uploader.send\nwinnow neighbors src/upload.py:44",
    .params = PARAMS,
    .run = run,
};
