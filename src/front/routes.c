#include "front/routes.h"

#include "base/path.h"
#include "front/assets.h"
#include "front/interrupt.h"
#include "ops/guidance/guidance.h"

#define JSON_LINES "application/x-ndjson"

typedef struct {
    const char *path;
    const char *methods;
    const Operation *operation;
} Route;

static const Route ROUTES[] = {
    {"/api/menu", "GET HEAD", &OPERATION_CATALOG},
    {"/api/pull", "GET HEAD", &OPERATION_PULL},
    {"/api/prompt", "GET HEAD POST", &OPERATION_PROMPT},
    {"/api/models", "GET HEAD", &OPERATION_MODELS},
    {"/api/asks", "GET HEAD", &OPERATION_ASKS},
    {"/api/tape", "GET HEAD", &OPERATION_REPLAY},
    {"/api/bench", "POST", &OPERATION_BENCH},
};

static const struct {
    const char *extension;
    const char *type;
} MEDIA_TYPES[] = {
    {"html", "text/html; charset=utf-8"},
    {"css", "text/css; charset=utf-8"},
    {"js", "text/javascript; charset=utf-8"},
    {"svg", "image/svg+xml"},
};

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

static bool read_input(Request *request, const Exchange *exchange, Error *err) {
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
        const Param *param = operation_param(request->operation, name);
        if (param && !(param->traits & PARAM_LOCAL) && value.len && !request_set(request, param, value, err))
            return false;
    }
    return true;
}

static int status_of(ErrorKind kind) { return kind == ERROR_USAGE ? 400 : kind == ERROR_NOT_FOUND ? 404 : 500; }

static void run_route(const Route *route, const Request *settings, Exchange *exchange) {
    Client client = {.exchange = exchange};
    bool wants_updates = str_contains(http_header(exchange, "Accept"), S(JSON_LINES));
    Caller caller = {has_cancelled, wants_updates ? send_update : NULL, &client};
    Request request = request_new(exchange->arena, route->operation);
    request.json = true;
    request.caller = &caller;
    Reply reply = {0};
    Error err = {0};
    bool ok = inherit_settings(&request, settings, &err) && read_input(&request, exchange, &err) &&
              operation_run(&request, &reply, &err);
    if (!ok) {
        reply.body.len = 0;
        reply_add_json_error(&reply.body, err.message);
    }
    if (exchange->is_streaming) {
        send_update(&client, buf_str(&reply.body));
    } else {
        http_respond(exchange, ok ? 200 : status_of(err.kind), HTTP_JSON, buf_str(&reply.body));
    }
    buf_free(&reply.body);
}

static bool send_asset(Exchange *exchange) {
    Str path = str_is(exchange->path, "/") ? S("/index.html") : exchange->path;
    const Asset *asset = ASSETS;
    while (asset->path && !str_is(path, asset->path)) asset++;
    for (size_t i = 0; asset->path && i < COUNT_OF(MEDIA_TYPES); i++) {
        if (!str_is(path_extension(path), MEDIA_TYPES[i].extension)) continue;
        http_respond(exchange, 200, MEDIA_TYPES[i].type, (Str){asset->start, (size_t)(asset->end - asset->start)});
        return true;
    }
    return false;
}

void routes_handle(const void *settings, Exchange *exchange) {
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        if (!str_is(exchange->path, ROUTES[i].path) || !str_among(exchange->method, ROUTES[i].methods)) continue;
        run_route(&ROUTES[i], settings, exchange);
        return;
    }
    if (!str_among(exchange->method, "GET HEAD") || !send_asset(exchange))
        http_respond_error(exchange, 404, "not found");
}
