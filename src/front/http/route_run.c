#include "front/http/route_run.h"

#include "ops/as_text.h"
#include "ops/code/lode.h"
#include "ops/code/operations.h"
#include "ops/roots.h"
#include "ops/secret_paths.h"
#include "os/process/interrupt.h"
#include "os/workplace.h"

#define JSON_LINES "application/x-ndjson"

typedef struct {
    Exchange *exchange;
    bool has_gone;
} Client;

static void send_update(void *context, Str line) {
    Client *client = context;
    client->has_gone = client->has_gone || !http_stream(client->exchange, JSON_LINES, line);
}

/* Only a write shows that a client has gone, so a stream gets a space, which JSON ignores, at each asking. */
static bool has_cancelled(void *context) {
    Client *client = context;
    if (client->exchange->is_streaming) send_update(client, S(" "));
    return client->has_gone || interrupt_seen();
}

static bool inherit_settings(Request *request, const Request *settings, Error *err) {
    request->data_dir = settings->data_dir;
    for (const Param *param = request->operation->params; param->name; param++) {
        if (!operation_param(settings->operation, str_from(param->name))) continue;
        const StrList *values = request_list(settings, param->name);
        for (size_t i = 0; i < values->count; i++) {
            if (!request_set(request, param, values->items[i], err)) return false;
        }
    }
    return true;
}

/* In a query to one of lode's routes, `q` is the first parameter. */
static bool read_input(Request *request, const Exchange *exchange, bool is_lode, Error *err) {
    if (str_is(exchange->method, "POST")) {
        const Json *document;
        Str body = str_trim(exchange->body).len ? exchange->body : S("{}");
        if (str_starts(body, S("\uFEFF"))) body = str_skip(body, strlen("\uFEFF"));
        if (json_parse(request->arena, S("request body"), body, &document, err)) {
            return request_set_document(request, document, err);
        }
        err->kind = ERROR_USAGE;
        return false;
    }
    Str query = exchange->query;
    for (Str name, value; http_next_parameter(request->arena, &query, &name, &value);) {
        const Param *param =
            is_lode && str_is(name, "q") ? request->operation->params : operation_param(request->operation, name);
        if (param && param->name && !(param->traits & PARAM_LOCAL) && value.len &&
            !request_set(request, param, value, err))
            return false;
    }
    return true;
}

static Str project_of(const Site *site) { return site->roots.count ? site->roots.items[0] : S(""); }

static bool fill_gaps(Request *request, const Route *route, const Site *site, const Exchange *exchange, Error *err) {
    bool is_query = !str_is(exchange->method, "POST");
    if (route_is_in_project(route) && !request_has(request, "repo")) {
        if (!site->roots.count)
            return error_set(err, ERROR_USAGE, "the server has no project: start it inside one, or with --root");
        return request_put(request, "repo", project_of(site), err);
    }
    if (is_query && route->operation == &OP_SEARCH && !request_has(request, "query"))
        return request_put(request, "query", S(""), err);
    if (is_query && route->operation == &OP_IMPACT && !request_has(request, "target"))
        return error_set(err, ERROR_USAGE, "missing required query parameter: target or q");
    return true;
}

/* lode's clients may compare its messages whole. */
static const char *lode_wording(Arena *arena, const Error *err) {
    Str message = str_from(err->message);
    if (err->kind != ERROR_USAGE) return err->message;
    if (str_starts(message, S("direction must be"))) return "direction must be 'up', 'down', or 'both'";
    return str_c(arena, str_slice(message, 0, str_find(message, S(" (got '"))));
}

static int status_of(const Route *route, const Error *err) {
    if (err->kind == ERROR_SYSTEM || err->kind == ERROR_DAMAGED) return 500;
    if (err->kind == ERROR_USAGE || route->kind == ROUTE_LODE) return 400;
    if (err->kind == ERROR_NOT_FOUND) return 404;
    return route->kind == ROUTE_COMMAND ? 400 : 500;
}

static int run_command(Request *request, const Route *route, Reply *reply, Error *err) {
    bool wants_text = json_is(json_get(request->document, "as_text"), JSON_TRUE);
    bool ok = wants_text ? as_text_run(request, reply, err) : operation_run(request, reply, err);
    return ok ? 200 : status_of(route, err);
}

/* Returns the status. */
static int run(Request *request, const Route *route, const Site *site, const Exchange *exchange, Reply *reply,
               Error *err) {
    bool is_lode = route->kind == ROUTE_LODE;
    request->adds_roots = site->is_daemon && route->operation == &OP_INDEX;
    if (!inherit_settings(request, site->settings, err) || !read_input(request, exchange, is_lode, err) ||
        !fill_gaps(request, route, site, exchange, err)) {
        return status_of(route, err);
    }
    if (!request->adds_roots && !roots_confine(request, &site->roots, err)) return 403;
    if (!secret_paths_refuse(request, err)) return 403;
    if (route->kind == ROUTE_COMMAND) return run_command(request, route, reply, err);
    bool ok = is_lode ? lode_run(request, project_of(site), reply, err) : operation_run(request, reply, err);
    return ok ? 200 : status_of(route, err);
}

void route_run(const Route *route, const Site *site, Exchange *exchange) {
    workplace_return();
    Client client = {.exchange = exchange};
    bool wants_updates = str_contains(http_header(exchange, "Accept"), S(JSON_LINES));
    Caller caller = {has_cancelled, wants_updates ? send_update : NULL, &client};
    Request request = request_new(exchange->arena, route->operation);
    request.json = true;
    request.caller = &caller;
    Reply reply = {0};
    Error err = {0};
    int status = run(&request, route, site, exchange, &reply, &err);
    if (status != 200) {
        reply.body.len = 0;
        reply_add_json_error(&reply.body,
                             route->kind == ROUTE_LODE ? lode_wording(exchange->arena, &err) : err.message);
    }
    if (exchange->is_streaming) {
        send_update(&client, buf_str(&reply.body));
    } else {
        http_respond(exchange, status, HTTP_JSON, buf_str(&reply.body));
    }
    buf_free(&reply.body);
}
