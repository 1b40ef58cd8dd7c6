#include "front/http/http.h"

#include <arpa/inet.h>
#include <civetweb.h>
#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/hash/hash.h"
#include "base/limits.h"
#include "ops/operation.h"
#include "os/clock.h"
#include "os/heap.h"
#include "os/net/http_client.h"

enum { READ_STEP = 64 << 10, NAP_MS = 5, GRACE_MS = 3000, ID_BYTES_MAX = 200 };

/* More than may be under way, so that some are free to refuse the rest. */
enum { WORKER_THREADS = 2 * LIMIT_HTTP_UNDER_WAY };

/* The page may load only its own files, may run no inline script, and may not be framed. */
#define COMMON_HEADERS                                                                                             \
    "Cache-Control: no-store\r\n"                                                                                  \
    "Connection: close\r\n"                                                                                        \
    "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n" \
    "Cross-Origin-Resource-Policy: same-origin\r\n"                                                                \
    "Referrer-Policy: same-origin\r\n"                                                                             \
    "X-Content-Type-Options: nosniff\r\n"

struct HttpServer {
    struct mg_context *civet;
    HttpOptions options;
    atomic_size_t under_way;
    atomic_llong second; /* the one that `arrivals` counts */
    atomic_size_t arrivals;
};

/* What civetweb last complained of on this thread: its only account of why it could not start. */
static _Thread_local Error complaint;

Str http_header(const Exchange *exchange, const char *name) {
    return str_from(mg_get_header(exchange->connection, name));
}

static Str url_decode(Arena *arena, Str text) {
    char *out = arena_bytes(arena, text.len + 1);
    int len = mg_url_decode(text.data, (int)text.len, out, (int)text.len + 1, 1);
    return (Str){out, (size_t)MAX(len, 0)};
}

bool http_next_parameter(Arena *arena, Str *query, Str *name, Str *value) {
    Str pair;
    if (!str_next(query, '&', &pair)) return false;
    size_t equals = MIN(str_find_char(pair, '='), pair.len);
    *name = url_decode(arena, str_slice(pair, 0, equals));
    *value = url_decode(arena, str_skip(pair, equals + 1));
    return true;
}

/* HTTP/1.0, which proxies still speak, has neither chunks nor interim responses. */
static bool speaks_1_0(const Exchange *exchange) {
    return str_is(str_from(mg_get_request_info(exchange->connection)->http_version), "1.0");
}

/* `framing` is a header with its line end, or empty. */
static void send_head(Exchange *exchange, int status, const char *type, Str framing) {
    const HttpServer *server = mg_get_request_info(exchange->connection)->user_data;
    const char *extra = status == 401 ? "WWW-Authenticate: Bearer\r\n" : "";
    if (status == 429 || status == 503) extra = "Retry-After: 1\r\n";
    exchange->status = status;
    server->options.observe(server->options.context, exchange);
    mg_printf(exchange->connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\n%.*sx-request-id: %.*s\r\n%s" COMMON_HEADERS "\r\n", status,
              mg_get_response_code_text(NULL, status), type, STR_ARG(framing), STR_ARG(exchange->id), extra);
}

void http_respond(Exchange *exchange, int status, const char *type, Str body) {
    send_head(exchange, status, type, str_format(exchange->arena, "Content-Length: %zu\r\n", body.len));
    if (body.len && !str_is(exchange->method, "HEAD")) mg_write(exchange->connection, body.data, body.len);
}

void http_respond_error(Exchange *exchange, int status, const char *message) {
    Buf body = {0};
    reply_add_json_error(&body, message);
    http_respond(exchange, status, HTTP_JSON, buf_finish(&body, exchange->arena));
}

bool http_stream(Exchange *exchange, const char *type, Str part) {
    bool in_chunks = !speaks_1_0(exchange);
    if (!exchange->is_streaming)
        send_head(exchange, 200, type, in_chunks ? S("Transfer-Encoding: chunked\r\n") : S(""));
    exchange->is_streaming = true;
    if (!part.len || part.len > INT_MAX) return !part.len;
    return (in_chunks ? mg_send_chunk(exchange->connection, part.data, (unsigned)part.len)
                      : mg_write(exchange->connection, part.data, part.len)) > 0;
}

/* A page elsewhere can make a browser send requests here: under its own host name, by rebinding that name to this
 * machine, or under ours, and then the browser says where it came from. The port in Host is free, for tunnels. */
static const char *refusal(const Exchange *exchange, bool has_token) {
    Str host = http_header(exchange, "Host");
    Str own = str_format(exchange->arena, "http://%.*s", STR_ARG(host));
    if (!has_token && !http_is_loopback(host)) return "refused: the Host must be 127.0.0.1 or localhost";
    if (mg_get_header(exchange->connection, "Origin") && !str_equal_caseless(http_header(exchange, "Origin"), own)) {
        return "refused: the request comes from another origin";
    }
    bool opens_page = str_is(http_header(exchange, "Sec-Fetch-Mode"), "navigate") && str_is(exchange->path, "/");
    bool is_foreign = str_among(http_header(exchange, "Sec-Fetch-Site"), "cross-site same-site");
    return is_foreign && !opens_page ? "refused: the request comes from another site" : NULL;
}

/* Hashes are compared, so the time taken says nothing of the token. */
static bool bears_token(const Exchange *exchange, Str token) {
    Str given = http_header(exchange, "Authorization");
    Str scheme = S("Bearer ");
    return str_equal_caseless(str_slice(given, 0, scheme.len), scheme) &&
           str_equal(hash_sha256(exchange->arena, str_skip(given, scheme.len)), hash_sha256(exchange->arena, token));
}

static Str choose_id(const Exchange *exchange) {
    static atomic_uint serial;
    Str id = http_header(exchange, "x-request-id");
    bool usable = id.len && id.len <= ID_BYTES_MAX;
    for (size_t i = 0; i < id.len; i++) usable = usable && id.data[i] >= ' ' && id.data[i] <= '~';
    if (usable) return id;
    return str_format(exchange->arena, "%016llx%08x%08x", (unsigned long long)clock_wall_ns(), (unsigned)getpid(),
                      atomic_fetch_add(&serial, 1));
}

/* Responds itself when it fails. */
static bool read_body(Exchange *exchange, long long promised) {
    Buf body = {0};
    int got = 0;
    if (promised <= LIMIT_REQUEST_BYTES && !speaks_1_0(exchange) &&
        str_equal_caseless(http_header(exchange, "Expect"), S("100-continue"))) {
        mg_printf(exchange->connection, "HTTP/1.1 100 Continue\r\n\r\n");
    }
    bool has_body = promised > 0 || http_header(exchange, "Transfer-Encoding").len;
    while (has_body && promised <= LIMIT_REQUEST_BYTES && body.len <= LIMIT_REQUEST_BYTES &&
           (got = mg_read(exchange->connection, buf_reserve(&body, READ_STEP), READ_STEP)) > 0) {
        body.len += (size_t)got;
    }
    exchange->body = buf_finish(&body, exchange->arena);
    if (promised > LIMIT_REQUEST_BYTES || exchange->body.len > LIMIT_REQUEST_BYTES) {
        http_respond_error(exchange, 413, "the request body is larger than 16 MiB");
        return false;
    }
    if (got >= 0 && (long long)exchange->body.len >= promised) return true;
    http_respond_error(exchange, 400, "the request body ended early");
    return false;
}

/* civetweb would wait for the body that was not read, and so keep the thread that should be refusing others. */
static void turn_away(Exchange *exchange, int status, const char *what, int limit) {
    mg_disable_connection_keep_alive(exchange->connection);
    http_respond_error(exchange, status,
                       str_format(exchange->arena, "refused: more than %d requests %s", limit, what).data);
}

static bool comes_too_fast(HttpServer *server, int64_t now_ns) {
    long long second = now_ns / NS_PER_SECOND;
    if (atomic_exchange(&server->second, second) < second) atomic_store(&server->arrivals, 0);
    return atomic_fetch_add(&server->arrivals, 1) >= LIMIT_HTTP_PER_SECOND;
}

static void *serve_exchange(void *connection) {
    const struct mg_request_info *info = mg_get_request_info(connection);
    HttpServer *server = info->user_data;
    size_t others = atomic_fetch_add(&server->under_way, 1);
    Arena arena = {0};
    Exchange exchange = {.arena = &arena,
                         .method = str_from(info->request_method),
                         .path = str_from(info->local_uri),
                         .query = str_from(info->query_string),
                         .started_ns = clock_steady_ns(),
                         .connection = connection};
    const HttpOptions *options = &server->options;
    const char *reason = refusal(&exchange, options->token.len > 0);
    exchange.id = choose_id(&exchange);
    if (reason) {
        http_respond_error(&exchange, 403, reason);
    } else if (options->token.len && !bears_token(&exchange, options->token)) {
        http_respond_error(&exchange, 401, "refused: the bearer token is missing or wrong");
    } else if (others >= LIMIT_HTTP_UNDER_WAY) {
        turn_away(&exchange, 503, "at once", LIMIT_HTTP_UNDER_WAY);
    } else if (comes_too_fast(server, exchange.started_ns)) {
        turn_away(&exchange, 429, "in a second", LIMIT_HTTP_PER_SECOND);
    } else if (read_body(&exchange, info->content_length)) {
        options->handle(options->context, &exchange);
    }
    if (exchange.is_streaming && !speaks_1_0(&exchange)) mg_send_chunk(connection, "", 0);
    arena_free(&arena);
    atomic_fetch_sub(&server->under_way, 1);
    return NULL;
}

/* Takes every request, so that civetweb's own file serving and CGI never run. Its threads have stacks of 100 KB, too
 * small for deeply nested input, so the work moves to an ordinary thread. */
static int begin_request(struct mg_connection *connection) {
    int64_t started_ns = clock_steady_ns();
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve_exchange, connection) == 0) {
        pthread_join(thread, NULL);
        heap_give_back(started_ns);
    } else {
        mg_send_http_error(connection, 503, "%s", "no thread is free");
    }
    return 1;
}

static int note_complaint(const struct mg_connection *connection, const char *message) {
    if (!complaint.kind) error_format(&complaint, ERROR_SYSTEM, "%s", message);
    (void)connection;
    return 1;
}

static Str with_port(Arena *arena, Str host, int port) {
    return str_format(arena, str_find_char(host, ':') == STR_NONE ? "%.*s:%d" : "[%.*s]:%d", STR_ARG(host), port);
}

static Str bound_host(const HttpOptions *options) {
    return str_is(options->host, "localhost") ? S("127.0.0.1") : options->host;
}

static bool check_host(Arena *arena, const HttpOptions *options, Error *err) {
    struct in6_addr parsed;
    Str host = bound_host(options);
    const char *text = str_c(arena, host);
    if (inet_pton(AF_INET, text, &parsed) != 1 && inet_pton(AF_INET6, text, &parsed) != 1)
        return error_set(err, ERROR_USAGE, "host must be an IP address or localhost (got '%s')", text);
    return options->token.len || str_among(host, "127.0.0.1 ::1") ||
           error_set(err, ERROR_USAGE,
                     "other machines could reach %s: set WINNOW_TOKEN to a secret for clients to bear", text);
}

bool http_start(const HttpOptions *options, HttpServer **out, Error *err) {
    Arena scratch = {0};
    int port = options->port;
    if (!check_host(&scratch, options, err)) {
        arena_free(&scratch);
        return false;
    }
    const char *address = with_port(&scratch, bound_host(options), port).data;
    const char *threads = str_format(&scratch, "%d", WORKER_THREADS).data;
    const char *patience = str_format(&scratch, "%d000", LIMIT_HTTP_SILENT_SECONDS).data;
    const char *settings[] = {"listening_ports", address,       "num_threads", threads, "request_timeout_ms",
                              patience,          "tcp_nodelay", "1",           NULL};
    struct mg_callbacks callbacks = {.begin_request = begin_request, .log_message = note_complaint};
    HttpServer *server = memory_zeroed(1, sizeof *server);
    *server = (HttpServer){.options = *options};
    heap_keep_warm();
    mg_init_library(0);
    server->civet = mg_start(&callbacks, server, settings);
    arena_free(&scratch);
    if (server->civet) {
        *out = server;
        return true;
    }
    free(server);
    mg_exit_library();
    if (strstr(complaint.message, strerror(EADDRINUSE))) {
        return error_set(err, ERROR_SYSTEM,
                         "port %d is already in use: stop what is listening there, or choose another with --port "
                         "(0 takes any free one)",
                         port);
    }
    return error_set(err, ERROR_SYSTEM, "cannot listen on port %d: %s", port, complaint.message);
}

static int http_port(const HttpServer *server) {
    struct mg_server_port port = {0};
    mg_get_server_ports(server->civet, 1, &port);
    return port.port;
}

Str http_url(Arena *arena, const HttpServer *server) {
    return str_format(arena, "http://%s", with_port(arena, server->options.host, http_port(server)).data);
}

static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = NAP_MS * NS_PER_MS}, NULL); }

typedef struct {
    struct mg_context *civet;
    atomic_bool done;
} Stopping;

static void *stop_civet(void *context) {
    Stopping *stopping = context;
    mg_stop(stopping->civet);
    atomic_store(&stopping->done, true);
    return NULL;
}

/* civetweb looks at its stop flag every two seconds, or when someone connects. */
static void stop_promptly(const HttpServer *server) {
    struct sockaddr_in own = {AF_INET, htons((uint16_t)http_port(server)), {htonl(INADDR_LOOPBACK)}, {0}};
    pthread_t stopper;
    Stopping stopping = {.civet = server->civet};
    bool can_knock = str_among(bound_host(&server->options), "127.0.0.1 0.0.0.0");
    if (!can_knock || pthread_create(&stopper, NULL, stop_civet, &stopping) != 0) {
        mg_stop(server->civet);
        return;
    }
    for (bool listening = true; listening && !atomic_load(&stopping.done);) {
        nap();
        int knock = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (knock < 0) break;
        listening = connect(knock, (const struct sockaddr *)&own, sizeof own) == 0;
        close(knock);
    }
    pthread_join(stopper, NULL);
}

void http_stop(HttpServer *server) {
    /* Once told to stop, civetweb writes nothing more. */
    for (int waited = 0; atomic_load(&server->under_way) && waited < GRACE_MS; waited += NAP_MS) nap();
    stop_promptly(server);
    mg_exit_library();
    free(server);
}
