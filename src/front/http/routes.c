#include "front/http/routes.h"

#include "base/text/path.h"
#include "base/text/utf8.h"
#include "front/http/assets.h"
#include "front/http/mcp.h"
#include "front/http/metrics.h"
#include "front/http/openapi.h"
#include "front/http/route_run.h"
#include "ops/agents/agents.h"
#include "ops/code/operations.h"
#include "ops/data/operations.h"
#include "ops/guidance/guidance.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/fs.h"

/* So that a line of the log is one write to a pipe. */
enum { LOGGED_PATH_BYTES = 500 };

static void send_health(const Site *site, Exchange *exchange) {
    (void)site;
    http_respond(exchange, 200, HTTP_JSON, S("{\"ok\":true,\"service\":\"lode\"}\n"));
}

static void send_metrics(const Site *site, Exchange *exchange) {
    (void)site;
    Buf body = {0};
    if (str_is(env_get(ENV_LODE_FEATURE_METRICS), "0")) {
        http_respond_error(exchange, 404, "not found");
        return;
    }
    metrics_write(&body);
    http_respond(exchange, 200, METRICS_TYPE, buf_finish(&body, exchange->arena));
}

static void send_description(const Site *site, Exchange *exchange);

static const Route ROUTES[] = {
    {"/context", "POST", &OP_CONTEXT, .kind = ROUTE_LODE},
    {"/search", "GET POST", &OP_SEARCH, .kind = ROUTE_LODE},
    {"/symbol", "GET POST", &OP_SYMBOL, .kind = ROUTE_LODE},
    {"/impact", "GET POST", &OP_IMPACT, .kind = ROUTE_LODE},
    {"/neighbors", "GET POST", &OP_NEIGHBORS, .kind = ROUTE_LODE},
    {"/trace", "GET POST", &OP_TRACE, .kind = ROUTE_LODE},
    {"/index", "POST", &OP_INDEX, .kind = ROUTE_LODE},
    {"/status", "GET", &OP_STATUS, .kind = ROUTE_LODE},
    {"/select", "POST", &OPERATION_SELECT, .kind = ROUTE_LODE},
    {"/query", "POST", &OPERATION_QUERY, .kind = ROUTE_LODE},
    {"/health", "GET", .respond = send_health, .summary = "Whether the server is up"},
    {"/metrics", "GET", .respond = send_metrics, .summary = "Request counts, in Prometheus's text format"},
    {"/openapi.json", "GET", .respond = send_description, .summary = "This description"},
    {"/mcp", "POST", .respond = mcp_respond, .summary = "The MCP tools, over Streamable HTTP"},
    {"/api/pack", "POST", &OP_PACK_PARTS, .kind = ROUTE_IN_PROJECT},
    {"/api/read", "POST", &OP_READ, .kind = ROUTE_COMMAND},
    {"/api/grep", "POST", &OP_GREP, .kind = ROUTE_COMMAND},
    {"/api/map", "POST", &OP_MAP, .kind = ROUTE_COMMAND},
    {"/api/impact", "POST", &OP_IMPACT, .kind = ROUTE_COMMAND},
    {"/api/trace", "POST", &OP_TRACE, .kind = ROUTE_COMMAND},
    {"/api/preview", "POST", &OPERATION_PREVIEW, .kind = ROUTE_COMMAND},
    {"/api/query", "POST", &OPERATION_QUERY, .kind = ROUTE_COMMAND},
    {"/api/gain", "POST", &OPERATION_GAIN, .kind = ROUTE_COMMAND},
    {"/api/files", "GET", &OPERATION_DATA_FILES, .kind = ROUTE_IN_PROJECT},
    {"/api/sidecar", "POST", &OPERATION_SIDECAR, .kind = ROUTE_LODE},
    {"/api/menu", "GET", &OPERATION_CATALOG, .kind = ROUTE_PLAIN},
    {"/api/pull", "GET", &OPERATION_PULL, .kind = ROUTE_PLAIN},
    {"/api/prompt", "GET POST", &OPERATION_PROMPT, .kind = ROUTE_PLAIN},
    {"/api/places", "GET", &OPERATION_PLACES, .kind = ROUTE_PLAIN},
    {"/api/models", "GET", &OPERATION_MODELS, .kind = ROUTE_PLAIN},
    {"/api/asks", "GET", &OPERATION_ASKS, .kind = ROUTE_PLAIN},
    {"/api/tape", "GET", &OPERATION_REPLAY, .kind = ROUTE_PLAIN},
    {"/api/bench", "POST", &OPERATION_BENCH, .kind = ROUTE_PLAIN},
    {"/api/runs", "GET", &OPERATION_RUNS, .kind = ROUTE_PLAIN},
    {"/api/compare", "GET", &OPERATION_COMPARE, .kind = ROUTE_PLAIN},
    {"/api/export", "GET", &OPERATION_EXPORT, .kind = ROUTE_PLAIN},
    {"/api/reword", "POST", &OPERATION_REWORD, .kind = ROUTE_PLAIN},
    {"/api/save-ask", "POST", &OPERATION_SAVE_ASK, .kind = ROUTE_PLAIN},
    {0},
};

static void send_description(const Site *site, Exchange *exchange) {
    Buf body = {0};
    openapi_write(exchange->arena, site, ROUTES, &body);
    http_respond(exchange, 200, HTTP_JSON, buf_finish(&body, exchange->arena));
}

static const struct {
    const char *extension;
    const char *type;
} MEDIA_TYPES[] = {
    {"html", "text/html; charset=utf-8"},
    {"css", "text/css; charset=utf-8"},
    {"js", "text/javascript; charset=utf-8"},
    {"svg", "image/svg+xml"},
};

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

/* NULL when there is none. */
static const Route *find_route(Str path) {
    const Route *route = ROUTES;
    while (route->path && !str_is(path, route->path)) route++;
    return route->path ? route : NULL;
}

void routes_handle(const void *context, Exchange *exchange) {
    const Route *route = find_route(exchange->path);
    Str method = str_is(exchange->method, "HEAD") ? S("GET") : exchange->method;
    if (route && route->respond == mcp_respond) {
        mcp_respond(context, exchange);
    } else if (!str_among(method, "GET POST")) {
        http_respond_error(exchange, 501, "unsupported method");
    } else if (!route || !str_among(method, route->methods)) {
        if (!str_is(method, "GET") || !send_asset(exchange)) http_respond_error(exchange, 404, "not found");
    } else if (route->operation) {
        route_run(route, context, exchange);
    } else {
        route->respond(context, exchange);
    }
}

void routes_observe(const void *context, Exchange *exchange) {
    const Site *site = context;
    const Route *route = find_route(exchange->path);
    metrics_count(exchange->method, route ? route->path : "other", exchange->status);
    if (!site->is_daemon) return;
    Buf line = {0};
    JsonWriter json = {.out = &line};
    json_open_object(&json, NULL);
    json_put_str(&json, "request_id", exchange->id);
    json_put_str(&json, "method", exchange->method);
    json_put_str(&json, "path", utf8_truncate(exchange->path, LOGGED_PATH_BYTES));
    json_put_int(&json, "status", exchange->status);
    json_put_int(&json, "duration_ms", (clock_steady_ns() - exchange->started_ns) / NS_PER_MS);
    reply_close_json(&json);
    file_write(STANDARD_ERROR, buf_finish(&line, exchange->arena));
}
