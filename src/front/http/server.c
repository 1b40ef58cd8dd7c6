#include "front/http/server.h"

#include <civetweb.h>
#include <stdlib.h>

#include "base/limits.h"
#include "front/http/guard.h"
#include "os/clock.h"
#include "os/heap.h"
#include "os/net/address.h"
#include "os/thread.h"

enum { NAP_MS = 5, GRACE_MS = 3000 };

/* More than may be under way, so that some are free to refuse the rest. */
enum { WORKER_THREADS = 2 * LIMIT_HTTP_UNDER_WAY };

struct HttpServer {
    struct mg_context *civet;
    HttpOptions options;
    atomic_size_t under_way;
    atomic_llong second; /* the one that `arrivals` counts */
    atomic_size_t arrivals;
    atomic_bool has_stopped;
};

/* What civetweb last complained of on this thread: its only account of why it could not start. */
static _Thread_local Error complaint;

/* civetweb would wait for the body that was not read, and so keep the thread that should be refusing others. */
static bool turn_away(Exchange *exchange, int status, int limit, const char *when) {
    mg_disable_connection_keep_alive(exchange->connection);
    Str message = str_format(exchange->arena, "refused: more than %d requests %s", limit, when);
    http_respond_error(exchange, status, message.data);
    return false;
}

static bool comes_too_fast(HttpServer *server, int64_t now_ns) {
    long long second = now_ns / NS_PER_SECOND;
    if (atomic_exchange(&server->second, second) < second) atomic_store(&server->arrivals, 0);
    return atomic_fetch_add(&server->arrivals, 1) >= LIMIT_HTTP_PER_SECOND;
}

/* Responds itself when there is none. */
static bool has_room(HttpServer *server, Exchange *exchange, size_t others) {
    if (others >= LIMIT_HTTP_UNDER_WAY) return turn_away(exchange, 503, LIMIT_HTTP_UNDER_WAY, "at once");
    if (comes_too_fast(server, exchange->started_ns))
        return turn_away(exchange, 429, LIMIT_HTTP_PER_SECOND, "in a second");
    return true;
}

static void serve_exchange(void *connection) {
    HttpServer *server = mg_get_request_info(connection)->user_data;
    const HttpOptions *options = &server->options;
    size_t others = atomic_fetch_add(&server->under_way, 1);
    Arena arena = {0};
    Exchange exchange = exchange_begin(&arena, connection, options->observe, options->context);
    if (guard_admits(&exchange, options->token) && has_room(server, &exchange, others) && exchange_read_body(&exchange))
        options->handle(options->context, &exchange);
    exchange_end(&exchange);
    arena_free(&arena);
    atomic_fetch_sub(&server->under_way, 1);
}

/* Takes every request, so that civetweb's own file serving and CGI never run. Its threads have stacks of 100 KB, too
 * small for deeply nested input, so the work moves to an ordinary thread. */
static int begin_request(struct mg_connection *connection) {
    int64_t started_ns = clock_steady_ns();
    Thread *thread = thread_start(serve_exchange, connection);
    if (!thread) mg_send_http_error(connection, 503, "%s", "no thread is free");
    thread_join(thread);
    heap_give_back(started_ns);
    return 1;
}

static int note_complaint(const struct mg_connection *connection, const char *message) {
    if (!complaint.kind) error_format(&complaint, ERROR_SYSTEM, "%s", message);
    (void)connection;
    return 1;
}

static bool is_version_6(Str address) { return str_find_char(address, ':') != STR_NONE; }

static Str with_port(Arena *arena, Str address, int port) {
    return str_format(arena, is_version_6(address) ? "[%.*s]:%d" : "%.*s:%d", STR_ARG(address), port);
}

static Str ip_of(Str address) { return str_is(address, "localhost") ? S("127.0.0.1") : address; }

bool http_is_address(Str text) { return address_is_ip(ip_of(text)); }

static struct mg_context *start_civet(HttpServer *server) {
    Arena scratch = {0};
    const char *place = with_port(&scratch, ip_of(server->options.address), server->options.port).data;
    const char *threads = str_format(&scratch, "%d", WORKER_THREADS).data;
    const char *patience = str_format(&scratch, "%d000", LIMIT_HTTP_SILENT_SECONDS).data;
    const char *settings[] = {"listening_ports", place,         "num_threads", threads, "request_timeout_ms",
                              patience,          "tcp_nodelay", "1",           NULL};
    struct mg_callbacks callbacks = {.begin_request = begin_request, .log_message = note_complaint};
    struct mg_context *civet = mg_start(&callbacks, server, settings);
    arena_free(&scratch);
    return civet;
}

static bool explain_complaint(int port, Error *err) {
    if (address_is_said_to_be_in_use(str_from(complaint.message))) {
        return error_set(err, ERROR_SYSTEM,
                         "port %d is already in use: stop what is listening there, or choose another with --port "
                         "(0 takes any free one)",
                         port);
    }
    return error_set(err, ERROR_SYSTEM, "cannot listen on port %d: %s", port, complaint.message);
}

bool http_start(const HttpOptions *options, HttpServer **out, Error *err) {
    if (is_version_6(options->address) && !mg_check_feature(MG_FEATURES_IPV6)) {
        return error_set(err, ERROR_SYSTEM,
                         "cannot listen on %.*s: this system's CivetWeb library was built without IPv6; "
                         "give an IPv4 address, such as 127.0.0.1",
                         STR_ARG(options->address));
    }
    bool is_loopback = str_among(ip_of(options->address), "127.0.0.1 ::1");
    if (!is_loopback && !options->token.len) {
        return error_set(err, ERROR_USAGE,
                         "other machines could reach %.*s: set WINNOW_TOKEN to a secret for clients to bear",
                         STR_ARG(options->address));
    }
    HttpServer *server = memory_zeroed(1, sizeof *server);
    server->options = *options;
    mg_init_library(0);
    server->civet = start_civet(server);
    if (!server->civet) {
        free(server);
        mg_exit_library();
        return explain_complaint(options->port, err);
    }
    *out = server;
    return true;
}

static int bound_port(const HttpServer *server) {
    struct mg_server_port port = {0};
    mg_get_server_ports(server->civet, 1, &port);
    return port.port;
}

Str http_url(Arena *arena, const HttpServer *server) {
    return str_format(arena, "http://%s", with_port(arena, server->options.address, bound_port(server)).data);
}

static void stop_civet(void *context) {
    HttpServer *server = context;
    mg_stop(server->civet);
    atomic_store(&server->has_stopped, true);
}

/* civetweb looks at its stop flag every two seconds, or when someone connects. */
static void stop_promptly(HttpServer *server) {
    int port = bound_port(server);
    bool can_knock = str_among(ip_of(server->options.address), "127.0.0.1 0.0.0.0");
    Thread *stopper = can_knock ? thread_start(stop_civet, server) : NULL;
    if (!stopper) stop_civet(server);
    for (bool listens = true; listens && !atomic_load(&server->has_stopped);) {
        clock_sleep_ms(NAP_MS);
        listens = address_knock(S("127.0.0.1"), port);
    }
    thread_join(stopper);
}

void http_stop(HttpServer *server) {
    /* Once told to stop, civetweb writes nothing more. */
    for (int waited = 0; atomic_load(&server->under_way) && waited < GRACE_MS; waited += NAP_MS) clock_sleep_ms(NAP_MS);
    stop_promptly(server);
    mg_exit_library();
    free(server);
}
