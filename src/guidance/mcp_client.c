#include "guidance/mcp_client.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "base/version.h"

enum { READ_STEP = 64 << 10, COMPLAINT_BYTES = 400, PAGES_MAX = 10000, GRACE_MS = 300, NAP_MS = 10 };
enum { INPUT, OUTPUT, ERRORS, STREAMS };

#define CLIENT_INFO "{\"name\":\"winnow\",\"version\":\"" WINNOW_VERSION "\"}"
#define HANDSHAKE "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{},\"clientInfo\":" CLIENT_INFO "}"
#define STATELESS_META                                                                                               \
    "{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\",\"io.modelcontextprotocol/clientCapabilities\":{}," \
    "\"io.modelcontextprotocol/clientInfo\":" CLIENT_INFO "}"

typedef struct {
    Arena *arena;
    pid_t pid;
    int ends[STREAMS]; /* ours */
    Buf output;
    size_t taken; /* of `output` */
    Buf errors;
    int64_t timeout_ms;
    int64_t last_id;
    bool is_stateless;
} Server;

/* In a process group of its own, so that what a launcher such as npx starts can be ended with it. */
static bool start(Server *server, Str command, Error *err) {
    const char *argv[] = {
        "sh", "-c", str_format(server->arena, "unset CONTEXT_CONTROL_API_KEY; %.*s", STR_ARG(command)).data, NULL};
    int theirs[STREAMS] = {-1, -1, -1};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int code = 0;
    for (int stream = 0; stream < STREAMS && !code; stream++) {
        int ends[2] = {-1, -1};
        code = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
        server->ends[stream] = ends[stream == INPUT];
        theirs[stream] = ends[stream != INPUT];
        posix_spawn_file_actions_adddup2(&actions, theirs[stream], stream);
    }
    /* A server that never reads must not hold up a write. */
    if (!code) fcntl(server->ends[INPUT], F_SETFL, O_NONBLOCK);
    if (!code) code = posix_spawn(&server->pid, "/bin/sh", &actions, &attributes, (char *const *)argv, environ);
    for (int stream = 0; stream < STREAMS; stream++) {
        if (theirs[stream] >= 0) close(theirs[stream]);
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = code;
    return !code || error_system(err, "run", command);
}

static void close_end(Server *server, int stream) {
    if (server->ends[stream] >= 0) close(server->ends[stream]);
    server->ends[stream] = -1;
}

/* The end of its input asks a server to leave. The process is reaped last, so that its group's id stays its own. */
static void stop(Server *server) {
    for (int stream = 0; stream < STREAMS; stream++) close_end(server, stream);
    siginfo_t ended = {0};
    for (int waited = 0; server->pid && !ended.si_pid && waited < 2 * GRACE_MS; waited += NAP_MS) {
        if (waited == GRACE_MS) kill(-server->pid, SIGTERM);
        nanosleep(&(struct timespec){.tv_nsec = NAP_MS * NS_PER_MS}, NULL);
        waitid(P_PID, (id_t)server->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    if (server->pid) kill(-server->pid, SIGKILL);
    while (server->pid && waitpid(server->pid, NULL, 0) < 0 && errno == EINTR) continue;
    buf_free(&server->output);
    buf_free(&server->errors);
}

/* A failed write is not reported: the reply that then never comes says more. */
static void send_line(const Server *server, Str members) {
    fs_write_all(server->ends[INPUT], str_format(server->arena, "{\"jsonrpc\":\"2.0\",%.*s}\n", STR_ARG(members)));
}

static bool give_up(const Server *server, Str cause, Error *err) {
    Str said = text_squeeze(server->arena, buf_str(&server->errors));
    said = str_skip(said, said.len - MIN(said.len, COMPLAINT_BYTES));
    return error_set(err, ERROR_INPUT, "%.*s%s%.*s", STR_ARG(cause), said.len ? "; it said: " : "", STR_ARG(said));
}

static bool read_more(Server *server, int64_t deadline, Error *err) {
    struct pollfd streams[] = {{server->ends[OUTPUT], POLLIN, 0}, {server->ends[ERRORS], POLLIN, 0}};
    int64_t left_ms = (deadline - clock_steady_ns()) / NS_PER_MS;
    if (streams[0].fd < 0 && (streams[1].fd < 0 || left_ms <= 0))
        return give_up(server, S("the server ended before it replied"), err);
    if (left_ms <= 0) {
        double seconds = (double)(server->timeout_ms * NS_PER_MS) / NS_PER_SECOND;
        return give_up(server,
                       str_format(server->arena, "the server gave no reply within %g s (--mcp-timeout)", seconds), err);
    }
    if (server->output.len + server->errors.len > LIMIT_CATALOG_FILE_BYTES)
        return give_up(server, S("the server wrote more than 64 MiB"), err);
    if (poll(streams, COUNT_OF(streams), (int)left_ms) <= 0) return true;
    for (int i = 0; i < (int)COUNT_OF(streams); i++) {
        if (!streams[i].revents) continue;
        Buf *text = i ? &server->errors : &server->output;
        ssize_t got = read(streams[i].fd, buf_reserve(text, READ_STEP), READ_STEP);
        if (got > 0) text->len += (size_t)got;
        if (got == 0 || (got < 0 && errno != EINTR)) close_end(server, OUTPUT + i);
    }
    return true;
}

/* The reply to the last request, or NULL: servers also log, notify and ask things of their own. */
static const Json *take_line(Server *server, Str line) {
    const Json *message;
    Error ignored;
    int64_t number;
    if (!str_starts(str_trim(line), S("{"))) return NULL;
    if (!json_parse(server->arena, S("reply"), str_copy(server->arena, line), &message, &ignored)) return NULL;
    const Json *id = json_get(message, "id");
    Str method = json_text(server->arena, json_get(message, "method"));
    if (!method.len) return json_integer(id, &number) && number == server->last_id ? message : NULL;
    const char *answer =
        str_is(method, "ping") ? "\"result\":{}" : "\"error\":{\"code\":-32601,\"message\":\"not supported\"}";
    if (id) send_line(server, str_format(server->arena, "\"id\":%.*s,%s", STR_ARG(json_source(id)), answer));
    return NULL;
}

static bool ask(Server *server, const char *method, Str params, const Json **reply, Error *err) {
    int64_t deadline = clock_steady_ns() + server->timeout_ms * NS_PER_MS;
    send_line(server, str_format(server->arena, "\"id\":%lld,\"method\":\"%s\",\"params\":%.*s",
                                 (long long)++server->last_id, method, STR_ARG(params)));
    for (*reply = NULL; !*reply;) {
        Str rest = str_skip(buf_str(&server->output), server->taken);
        size_t end = str_find_char(rest, '\n');
        if (end == STR_NONE) {
            if (!read_more(server, deadline, err)) return false;
            continue;
        }
        server->taken += end + 1;
        *reply = take_line(server, str_slice(rest, 0, end));
    }
    return true;
}

/* A server that refuses the handshake is tried in the revision that has none. */
static bool greet(Server *server, Str *name, Error *err) {
    const Json *reply;
    if (!ask(server, "initialize", S(HANDSHAKE), &reply, err)) return false;
    const Json *result = json_get(reply, "result");
    server->is_stateless = !result;
    if (result) send_line(server, S("\"method\":\"notifications/initialized\""));
    Str given = json_text(server->arena, json_get(json_get(result, "serverInfo"), "name"));
    if (given.len) *name = given;
    return true;
}

static Str page_request(const Server *server, const Json *cursor) {
    Buf params = {0};
    JsonWriter json = {.out = &params};
    json_open_object(&json, NULL);
    if (cursor) json_put_source(&json, "cursor", json_source(cursor));
    if (server->is_stateless) json_put_source(&json, "_meta", S(STATELESS_META));
    json_close_object(&json);
    return buf_finish(&params, server->arena);
}

/* Only an absent cursor ends the list: an empty one is a cursor like any other. */
static bool put_pages(Server *server, JsonWriter *json, Error *err) {
    Map cursors = {0};
    for (const Json *cursor = NULL, *reply; ask(server, "tools/list", page_request(server, cursor), &reply, err);) {
        const Json *tools = json_get(json_get(reply, "result"), "tools");
        if (!json_is(tools, JSON_ARRAY)) {
            Str cause = json_text(server->arena, json_get(json_get(reply, "error"), "message"));
            return error_set(err, ERROR_INPUT, "the server gave no list of tools%s%.*s", cause.len ? ": " : "",
                             STR_ARG(cause));
        }
        JSON_EACH (tool, tools) json_put_source(json, NULL, json_source(tool));
        cursor = json_get(json_get(reply, "result"), "nextCursor");
        if (!json_is(cursor, JSON_STRING)) return true;
        if (!map_add(server->arena, &cursors, json_source(cursor), 0) || cursors.entries.count > PAGES_MAX) {
            return error_set(err, ERROR_INPUT, "the server's pages of tools never end");
        }
    }
    return false;
}

/* The command goes into runs and reports, and its settings and flags may hold a token: "API_KEY=x npx -y server
 * --token y" is called "npx server". */
static Str command_name(Arena *arena, Str command) {
    Buf name = {0};
    size_t words = 0;
    for (Str word; words < 2 && str_next(&command, ' ', &word);) {
        if (!word.len || str_is(word, "-y") || str_contains(word, S("="))) continue;
        if (word.data[0] == '-' && !str_is(word, "-m")) break;
        buf_format(&name, "%s%.*s", name.len ? " " : "", STR_ARG(word));
        words += word.data[0] != '-';
    }
    return buf_finish(&name, arena);
}

Str mcp_list_tools(Arena *arena, Str command, int64_t timeout_ms) {
    Server server = {.arena = arena, .ends = {-1, -1, -1}, .timeout_ms = timeout_ms};
    Str name = S("server");
    Error err;
    Buf out = {0};
    JsonWriter json = {.out = &out};
    json_open_object(&json, NULL);
    json_open_array(&json, "tools");
    bool ok = start(&server, command, &err) && greet(&server, &name, &err) && put_pages(&server, &json, &err);
    stop(&server);
    json_close_array(&json);
    if (!ok) {
        json_open_object(&json, "error");
        json_put_c(&json, "message", err.message);
        json_close_object(&json);
    }
    json_open_object(&json, "winnowListing");
    json_put_str(&json, "command", command_name(arena, command));
    json_put_str(&json, "server", name);
    json_close_object(&json);
    json_close_object(&json);
    return buf_finish(&out, arena);
}
