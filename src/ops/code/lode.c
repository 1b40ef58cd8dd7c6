#include "ops/code/lode.h"

#include "base/text/text.h"
#include "ops/code/common.h"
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
    bool merges;         /* its `results` from several repositories make one list; otherwise the best one answers */
    const char *nothing; /* its members when there is nothing to search, but for those that echo the request */
} Question;

static const Question QUESTIONS[] = {
    {&OP_SEARCH, "query", true, "\"results\":[]"},
    {&OP_SYMBOL, "name", true, "\"results\":[]"},
    {&OP_IMPACT, "target", true, "\"results\":[]"},
    {&OP_NEIGHBORS, "node_id", false, "\"node\":null,\"incoming\":[],\"outgoing\":[]"},
    {&OP_CONTEXT, "query", false,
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

static JsonWriter open_reply(const Request *request, Str subject, Reply *reply) {
    JsonWriter json = reply_open_json(reply);
    if (request->operation == &OP_CONTEXT || request->operation == &OP_IMPACT) json_put_str(&json, "query", subject);
    if (request->operation == &OP_CONTEXT) json_put_int(&json, "budget", request_integer(request, "budget"));
    return json;
}

static void write_nothing(const Request *request, const Question *question, Str subject, Reply *reply) {
    if (!request->json) {
        buf_add_c(&reply->body, subject.len ? "Nothing is indexed. Run: lode index PATH\n" : "");
        return;
    }
    JsonWriter json = open_reply(request, subject, reply);
    buf_format(&reply->body, ",%s", question->nothing);
    reply_close_json(&json);
}

typedef struct {
    const Json *source;
    Str root;
    bool is_good; /* an exact name, or a good match */
    double rank;
    size_t position;
} Result;

typedef VEC(Result) Results;

static int best_first(const void *left, const void *right) {
    const Result *a = left;
    const Result *b = right;
    if (a->is_good != b->is_good) return COMPARE(b->is_good, a->is_good);
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->position, b->position);
}

static bool gather(Request *request, const StrList *roots, Results *out, Error *err) {
    for (size_t i = 0; i < roots->count; i++) {
        const Json *reply;
        if (!request_put(request, "repo", roots->items[i], err) || !operation_ask(request, &reply, err)) return false;
        bool is_good = json_is(json_get(reply, "exact"), JSON_TRUE) ||
                       str_is(json_text(request->arena, json_get(reply, "match")), match_text(MATCH_GOOD));
        JSON_EACH (source, json_get(reply, "results")) {
            Result result = {source, roots->items[i], is_good, 0, out->count};
            json_real(json_get(source, "rank"), &result.rank);
            vec_push(request->arena, out, result);
        }
    }
    vec_sort(out, best_first);
    return true;
}

static bool merge_json(Request *request, Str subject, const StrList *roots, Reply *reply, Error *err) {
    Results results = {0};
    if (!gather(request, roots, &results, err)) return false;
    JsonWriter json = open_reply(request, subject, reply);
    json_open_array(&json, "results");
    size_t limit = code_count(request, "limit", 1);
    for (size_t i = 0; i < results.count && i < limit; i++) {
        /* As in one repository, a near name is listed only when there is no exact one. */
        if (request->operation != &OP_SEARCH && results.items[i].is_good != results.items[0].is_good) break;
        json_put_source(&json, NULL, json_source(results.items[i].source));
    }
    json_close_array(&json);
    reply_close_json(&json);
    return true;
}

static bool merge_text(Request *request, const StrList *roots, Reply *reply, Error *err) {
    bool ok = true;
    for (size_t i = 0; ok && i < roots->count; i++) {
        Reply part = {0};
        ok = request_put(request, "repo", roots->items[i], err) && operation_run(request, &part, err);
        buf_add_c(&reply->body, i ? "\n## " : "## ");
        text_add_one_line(&reply->body, roots->items[i]);
        buf_add_char(&reply->body, '\n');
        buf_add(&reply->body, buf_finish(&part.body, request->arena));
    }
    return ok;
}

static bool choose_best(const Request *request, Str subject, const StrList *roots, Str *out, Error *err) {
    Request search = request_nested(request, &OP_SEARCH);
    Results results = {0};
    bool ok =
        roots->count == 1 || (request_put(&search, "query", subject, err) &&
                              request_put(&search, "limit", S("1"), err) && gather(&search, roots, &results, err));
    *out = results.count ? results.items[0].root : roots->items[0];
    return ok;
}

static bool ask(Request *request, const Question *question, Str project, Reply *reply, Error *err) {
    Str subject = str_trim(request_text(request, question->subject));
    if (subject.len && request_has(request, "repo")) return operation_run(request, reply, err);
    StrList roots = subject.len ? roots_for(request, subject, project) : (StrList){0};
    if (!roots.count) {
        write_nothing(request, question, subject, reply);
        return true;
    }
    if (roots.count > 1 && question->merges)
        return request->json ? merge_json(request, subject, &roots, reply, err)
                             : merge_text(request, &roots, reply, err);
    Str root;
    return choose_best(request, subject, &roots, &root, err) && request_put(request, "repo", root, err) &&
           operation_run(request, reply, err);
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
