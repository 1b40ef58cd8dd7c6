#include "ops/code/lode.h"

#include "code/corpus/node.h"
#include "ops/code/operations.h"
#include "ops/roots.h"

enum { BUDGET_FLOOR = 1000 };

static const struct {
    const Operation *operation;
    const char *name;
    const char *value;
} DEFAULTS[] = {
    {&OP_CONTEXT, "budget", "6000"},
    /* Given outright, it also lists the namesakes in tests. */
    {&OP_IMPACT, "limit", "5"},
};

typedef struct {
    const Operation *operation;
    const char *subject;
    const char *nothing; /* its members when there is nothing to search, but for those that echo the request */
} Question;

static const Question QUESTIONS[] = {
    {&OP_SEARCH, "query", "\"results\":[]"},
    {&OP_SYMBOL, "name", "\"results\":[]"},
    {&OP_IMPACT, "target", "\"results\":[]"},
    {&OP_NEIGHBORS, "node_id", "\"node\":null,\"incoming\":[],\"outgoing\":[]"},
    {&OP_CONTEXT, "query",
     "\"summary\":\"No indexed nodes matched the query.\",\"confidence\":\"none\",\"notes\":[],\"must_read\":[],"
     "\"top_hits\":[],\"related\":[]"},
};

/* NULL for an operation that lode did not answer from its indexes. */
static const Question *question_of(const Operation *operation) {
    for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++) {
        if (QUESTIONS[i].operation == operation) return &QUESTIONS[i];
    }
    return NULL;
}

const char *lode_fallback(const Operation *operation, const Param *param) {
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++) {
        if (DEFAULTS[i].operation == operation && str_is(str_from(param->name), DEFAULTS[i].name))
            return DEFAULTS[i].value;
    }
    bool is_list_budget = str_is(str_from(param->name), "budget") && question_of(operation);
    return is_list_budget ? NULL : param->fallback;
}

static bool apply_defaults(Request *request, Error *err) {
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++) {
        if (DEFAULTS[i].operation != request->operation || request_has(request, DEFAULTS[i].name)) continue;
        if (!request_put(request, DEFAULTS[i].name, str_from(DEFAULTS[i].value), err)) return false;
    }
    return request->operation != &OP_CONTEXT || request_integer(request, "budget") >= BUDGET_FLOOR ||
           request_put(request, "budget", str_format(request->arena, "%d", BUDGET_FLOOR), err);
}

static StrList indexed_roots(const Request *request, Str id_prefix) {
    Registry registry = roots_registry(request, id_prefix);
    StrList roots = {0};
    for (size_t i = 0; i < registry.count; i++) {
        Str root = registry.items[i].state.root;
        if (root.len && fs_info(root).kind == FS_DIRECTORY) vec_push(request->arena, &roots, root);
    }
    str_list_sort(&roots);
    return roots;
}

static StrList roots_for(const Request *request, Str subject, Str project) {
    Str owner = node_id_repository(subject);
    StrList roots = owner.len ? indexed_roots(request, owner) : (StrList){0};
    if (!roots.count && project.len) vec_push(request->arena, &roots, project);
    return roots.count ? roots : indexed_roots(request, S(""));
}

static void write_nothing(const Request *request, const Question *question, Str subject, Reply *reply) {
    if (!request->json) {
        buf_add_c(&reply->body, subject.len ? "Nothing is indexed. Run: lode index PATH\n" : "");
        return;
    }
    JsonWriter json = reply_open_json(reply);
    if (request->operation == &OP_CONTEXT || request->operation == &OP_IMPACT) json_put_str(&json, "query", subject);
    if (request->operation == &OP_CONTEXT) json_put_int(&json, "budget", request_integer(request, "budget"));
    buf_format(&reply->body, ",%s", question->nothing);
    reply_close_json(&json);
}

static bool ask(Request *request, const Question *question, Str project, Reply *reply, Error *err) {
    Str subject = str_trim(request_text(request, question->subject));
    if (subject.len && request_has(request, "repo")) return operation_run(request, reply, err);
    StrList roots = subject.len ? roots_for(request, subject, project) : (StrList){0};
    if (!roots.count) {
        write_nothing(request, question, subject, reply);
        return true;
    }
    request->is_about_every_repo = true;
    for (size_t i = 0; i < roots.count; i++) {
        if (!request_put(request, "repo", roots.items[i], err)) return false;
    }
    return operation_run(request, reply, err);
}

bool lode_run(Request *request, Str project, Reply *reply, Error *err) {
    if (request->operation == &OP_INDEX && !request_has(request, "path"))
        return error_set(err, ERROR_USAGE, "missing required field: path");
    if (!apply_defaults(request, err)) return false;
    request->is_lode = true;
    const Question *question = question_of(request->operation);
    if (question && request_has(request, question->subject)) return ask(request, question, project, reply, err);
    return operation_run(request, reply, err);
}
