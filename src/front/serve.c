/* The `serve` command: runs the server until it is interrupted. */
#include <unistd.h>

#include "base/fs.h"
#include "base/text.h"
#include "front/interrupt.h"
#include "front/names.h"
#include "front/routes.h"
#include "ops/guidance/guidance.h"

enum { PORT_MAX = 65535 };

static void announce(const Request *request, int port, Str package) {
    Str url = str_format(request->arena, "http://127.0.0.1:%d", port);
    Reply line = {0};
    if (request->json) {
        JsonWriter json = reply_open_json(&line);
        json_put_str(&json, "url", url);
        json_put_str(&json, "package", package);
        reply_close_json(&json);
    } else {
        buf_format(&line.body, "%s: %s  (package: ", program_name()->name, url.data);
        text_add_one_line(&line.body, package);
        buf_add_c(&line.body, ")\n");
    }
    fs_write_all(STDOUT_FILENO, buf_str(&line.body));
    buf_free(&line.body);
}

static bool run_serve(const Request *request, Reply *reply, Error *err) {
    (void)reply;
    int64_t port = request_integer(request, "port");
    Str package;
    HttpServer *server;
    if (port < 0 || port > PORT_MAX) return error_set(err, ERROR_USAGE, "port must be from 0 to %d", PORT_MAX);
    if (!guidance_check_settings(request, &package, err)) return false;
    if (!http_start((int)port, routes_handle, request, &server, err)) return false;
    announce(request, http_port(server), package);
    interrupt_wait();
    http_stop(server);
    return true;
}

const Operation COMMAND_SERVE = {
    .name = "serve",
    .summary = "Serve the page and its HTTP routes on this machine",
    .details = "Listens on 127.0.0.1 and prints its address. The page shows the package, benches selection and replays "
               "the tape. Files are read afresh for each request, so an edit needs no restart.",
    .examples = "winnow serve --asks asks.md\n"
                "winnow serve --package design/.ghost --port 0",
    .params = (const Param[]){PARAM_PACKAGE,
                              PARAM_ASKS,
                              {"port", PARAM_INTEGER, PARAM_LOCAL, "N", "The port; 0 takes any free one", "4114", NULL},
                              PARAM_GHOST,
                              PARAM_CONCURRENCY,
                              PARAM_TIMEOUT,
                              PARAM_RETRIES,
                              {0}},
    .run = run_serve,
    .cancellable = true,
};
