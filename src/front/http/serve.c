/* The `serve` command, winnow's and lode's: runs the server until it is interrupted. */

#include "base/text/text.h"
#include "front/cli/names.h"
#include "front/http/routes.h"
#include "front/http/server.h"
#include "front/serving.h"
#include "ops/code/remote/answer.h"
#include "ops/guidance/guidance.h"
#include "ops/roots.h"
#include "os/env.h"
#include "os/file.h"
#include "os/process/interrupt.h"

#define LOOPBACK "127.0.0.1"

enum { PORT_MAX = 65535 };

static void announce(const Site *site, Str url, Str package) {
    const Request *request = site->settings;
    Reply line = {0};
    if (site->is_daemon) {
        buf_format(&line.body, "loded listening on %s data_dir=", url.data);
        text_add_one_line(&line.body, request->data_dir);
        buf_add_char(&line.body, '\n');
    } else if (request->json) {
        JsonWriter json = reply_open_json(&line);
        json_put_str(&json, "url", url);
        json_put_str(&json, "package", package);
        json_put_strs(&json, "roots", &site->roots);
        reply_close_json(&json);
    } else {
        buf_format(&line.body, "%s: %s  (package: ", program_name()->name, url.data);
        text_add_one_line(&line.body, package);
        buf_add_c(&line.body, ")\n");
    }
    file_write(STANDARD_OUTPUT, buf_str(&line.body));
    buf_free(&line.body);
}

/* `flag` is the one that gave it. */
static bool check_address(const char *flag, Str address, Error *err) {
    return http_is_address(address) ||
           error_set(err, ERROR_USAGE, "%s must be an IP address or localhost (got '%.*s')", flag, STR_ARG(address));
}

/* `--host` names an agent's host, and the operations inherit it. It also takes an address in place of `--listen`;
 * the last of each kind counts. This gives that address, or "", and leaves the agent's host, or "", as every
 * value. */
static Str take_address_from_host(const Request *request) {
    const StrList *given = request_list(request, "host");
    Str address = S("");
    Str agent = S("");
    for (size_t i = 0; i < given->count; i++) {
        if (guidance_is_host(request->arena, given->items[i])) {
            agent = given->items[i];
        } else if (given->items[i].len) {
            address = given->items[i];
        }
    }
    for (size_t i = 0; i < given->count; i++) given->items[i] = agent;
    return address;
}

static bool choose_address(const Request *request, Str *address, Error *err) {
    Str from_host = take_address_from_host(request);
    if (from_host.len && !http_is_address(from_host)) {
        return error_set(err, ERROR_USAGE, "host must be one of%s, or an IP address or localhost (got '%.*s')",
                         HOST_NAMES_SPACED, STR_ARG(from_host));
    }
    bool is_old_form = from_host.len && !request_has(request, "listen");
    *address = is_old_form ? from_host : request_text(request, "listen");
    return check_address("listen", *address, err);
}

static bool serve(Site *site, Str address, Str package, Error *err) {
    const Request *request = site->settings;
    int64_t port = request_integer(request, "port");
    if (port < 0 || port > PORT_MAX) return error_set(err, ERROR_USAGE, "port must be from 0 to %d", PORT_MAX);
    HttpOptions options = {address, (int)port, env_get(ENV_WINNOW_TOKEN), routes_handle, routes_observe, site};
    HttpServer *server;
    site->needs_token = options.token.len > 0;
    serving_begin();
    bool has_started = http_start(&options, &server, err);
    if (has_started) {
        announce(site, http_url(request->arena, server), package);
        if (site->roots.count) serving_warm_up(request->data_dir, &site->roots);
        interrupt_wait();
        http_stop(server);
    }
    serving_end();
    return has_started;
}

/* A client may choose a host, but that alone must not open the user's own folders to it. */
static bool confine_to_project(Request *settings, Error *err) {
    if (request_text(settings, "host").len || request_has(settings, "project_only")) return true;
    return request_put(settings, "project_only", S("true"), err);
}

static bool run_serve(const Request *request, Reply *reply, Error *err) {
    (void)reply;
    Request settings = *request;
    Site site = {.settings = &settings};
    Str package;
    Str address;
    return choose_address(request, &address, err) && remotes_check(request, err) &&
           confine_to_project(&settings, err) && guidance_prepare_server(&settings, &package, err) &&
           roots_choose(request->arena, request_list(request, "root"), &site.roots, err) &&
           serve(&site, address, package, err);
}

static bool run_daemon(const Request *request, Reply *reply, Error *err) {
    (void)reply;
    Str address = request_text(request, "host");
    if (!address.len) address = S(LOOPBACK);
    return check_address("host", address, err) &&
           serve(&(Site){.settings = request, .is_daemon = true}, address, S(""), err);
}

#define PARAM_ADDRESS(name)                                                                                          \
    {                                                                                                                \
        name, PARAM_TEXT, PARAM_LOCAL, "ADDRESS", "Where to listen; any other address needs WINNOW_TOKEN", LOOPBACK, \
            NULL                                                                                                     \
    }
#define PARAM_PORT(fallback) \
    { "port", PARAM_INTEGER, PARAM_LOCAL, "N", "The port; 0 takes any free one", fallback, NULL }

const Operation COMMAND_SERVE = {
    .name = "serve",
    .summary = "Serve the page and the HTTP routes on this machine",
    .details = "Prints its address. The page shows code packs, data sidecars and the guidance bench; /openapi.json "
               "describes the routes, and /mcp is MCP over Streamable HTTP. Clients can read only under the roots and "
               "in repositories that were indexed "
               "from the command line. Files are read afresh for each request, so an edit needs no restart.",
    .examples = "winnow serve --asks asks.md\n"
                "winnow serve --root ~/src/app --root ~/exports --port 0",
    .params =
        (const Param[]){
            {"root", PARAM_PATH, PARAM_LOCAL | PARAM_REPEATED, "DIR",
             .help = "A folder that clients may read; the first is the default repository (default: this project)"},
            REMOTE_PARAM,
            PARAMS_SOURCES,
            PARAM_ASKS,
            PARAM_TRANSCRIPTS,
            {"host", PARAM_TEXT, PARAM_LOCAL | PARAM_REPEATED, "NAME",
             .help = "Cut the menu as this host does:" HOST_NAMES_SPACED ". An address here is taken as --listen"},
            PARAM_HOST_MODEL,
            PARAM_CONTEXT_WINDOW,
            PARAM_ADDRESS("listen"),
            PARAM_PORT("4114"),
            PARAM_AGENT,
            PARAM_MAX_TOKENS,
            PARAM_CONCURRENCY,
            PARAM_TIMEOUT,
            PARAM_RETRIES,
            {0}},
    .run = run_serve,
    .cancellable = true,
};

const Operation COMMAND_LODE_SERVE = {
    .name = "serve",
    .summary = "Serve lode's HTTP routes",
    .details = "Clients can read the repositories indexed from the command line, and POST /index adds one.",
    .params = (const Param[]){PARAM_ADDRESS("host"), PARAM_PORT("7979"), {0}},
    .run = run_daemon,
    .cancellable = true,
};
