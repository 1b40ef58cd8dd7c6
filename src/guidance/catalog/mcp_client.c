#include "guidance/catalog/mcp_client.h"

#include "base/hash/map.h"
#include "base/json/json.h"
#include "base/json/json_writer.h"
#include "base/version.h"
#include "guidance/catalog/mcp_process.h"
#include "os/clock.h"

enum { PAGES_MAX = 10000 };

#define CLIENT_INFO "{\"name\":\"winnow\",\"version\":\"" WINNOW_VERSION "\"}"
#define HANDSHAKE "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{},\"clientInfo\":" CLIENT_INFO "}"
#define STATELESS_META                                                                                               \
    "{\"io.modelcontextprotocol/protocolVersion\":\"2026-07-28\",\"io.modelcontextprotocol/clientCapabilities\":{}," \
    "\"io.modelcontextprotocol/clientInfo\":" CLIENT_INFO "}"

typedef struct {
    Arena *arena;
    McpProcess process;
    int64_t last_id;
    bool is_stateless;
    Str refusal; /* of the handshake */
    Str name;
} Server;

static void send_line(const Server *server, Str members) {
    mcp_process_send(&server->process, str_format(server->arena, "{\"jsonrpc\":\"2.0\",%.*s}\n", STR_ARG(members)));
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
    /* A server that could not read a request has no id to give, and only one request is ever open. */
    if (json_get(message, "error") && json_get(message, "jsonrpc") && (!id || json_is(id, JSON_NULL))) return message;
    if (!method.len) return json_integer(id, &number) && number == server->last_id ? message : NULL;
    const char *answer =
        str_is(method, "ping") ? "\"result\":{}" : "\"error\":{\"code\":-32601,\"message\":\"not supported\"}";
    if (id) send_line(server, str_format(server->arena, "\"id\":%.*s,%s", STR_ARG(json_source(id)), answer));
    return NULL;
}

static bool ask(Server *server, const char *method, Str params, const Json **reply, Error *err) {
    int64_t asked_ns = clock_steady_ns();
    send_line(server, str_format(server->arena, "\"id\":%lld,\"method\":\"%s\",\"params\":%.*s",
                                 (long long)++server->last_id, method, STR_ARG(params)));
    for (*reply = NULL; !*reply;) {
        Str line;
        if (!mcp_process_next_line(&server->process, asked_ns, &line, err)) return false;
        *reply = take_line(server, line);
    }
    return true;
}

static Str error_in(const Server *server, const Json *reply) {
    return json_text(server->arena, json_get(json_get(reply, "error"), "message"));
}

static void note_name(Server *server, const Json *info) {
    Str given = json_text(server->arena, json_get(info, "name"));
    if (given.len) server->name = given;
}

/* A server that refuses the handshake is tried in the revision that has none. */
static bool greet(Server *server, Error *err) {
    const Json *reply;
    if (!ask(server, "initialize", S(HANDSHAKE), &reply, err)) return false;
    const Json *result = json_get(reply, "result");
    server->is_stateless = !result;
    if (result) send_line(server, S("\"method\":\"notifications/initialized\""));
    server->refusal = error_in(server, reply);
    note_name(server, json_get(result, "serverInfo"));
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
            Str cause = error_in(server, reply);
            if (server->refusal.len)
                cause = str_format(server->arena, "%.*s (it refused the handshake too: %.*s)", STR_ARG(cause),
                                   STR_ARG(server->refusal));
            return error_set(err, ERROR_INPUT, "the server gave no list of tools%s%.*s", cause.len ? ": " : "",
                             STR_ARG(cause));
        }
        note_name(server, json_get(json_get(json_get(reply, "result"), "_meta"), "io.modelcontextprotocol/serverInfo"));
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
    Server server = {.arena = arena, .name = S("server")};
    Error err;
    Buf out = {0};
    JsonWriter json = {.out = &out};
    json_open_object(&json, NULL);
    json_open_array(&json, "tools");
    bool ok = mcp_process_start(arena, command, timeout_ms, &server.process, &err) && greet(&server, &err) &&
              put_pages(&server, &json, &err);
    mcp_process_stop(&server.process);
    json_close_array(&json);
    if (!ok) {
        json_open_object(&json, "error");
        json_put_c(&json, "message", err.message);
        json_close_object(&json);
    }
    json_open_object(&json, "winnowListing");
    json_put_str(&json, "command", command_name(arena, command));
    json_put_str(&json, "server", server.name);
    json_close_object(&json);
    json_close_object(&json);
    return buf_finish(&out, arena);
}
