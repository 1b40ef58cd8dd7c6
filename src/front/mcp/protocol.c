#include "front/mcp/protocol.h"

#include "base/version.h"
#include "front/mcp/tools.h"
#include "ops/roots.h"
#include "ops/secret_paths.h"
#include "os/clock.h"
#include "os/workplace.h"

#define META_VERSION "io.modelcontextprotocol/protocolVersion"
#define META_CAPABILITIES "io.modelcontextprotocol/clientCapabilities"
#define SERVER_INFO "{\"name\":\"winnow\",\"version\":\"" WINNOW_VERSION "\"}"
#define INSTRUCTIONS \
    "Use the call that fits what you know: read for a name or place, grep for a pattern, context for only words."

typedef enum {
    REVISION_FIRST,
    REVISION_FIRST_OVER_HTTP,
    REVISION_SOFT_ERRORS = 3, /* from here on, a wrong argument is the tool's result, and no id is null */
    REVISION_STATELESS,       /* no handshake: each request names its revision */
    REVISION_COUNT,
} Revision;

static const char *const REVISIONS[REVISION_COUNT] = {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25",
                                                      "2026-07-28"};

enum { PROGRESS_GAP_MS = 200, LIST_TTL_MS = 3600 * 1000 };

typedef struct {
    Delivery *delivery;
    Arena *arena;
    const Json *params;
    const Json *meta;
    Revision revision;
    JsonWriter result; /* with its object open */
    Str wanted_revision;
    Str session; /* the caller's name for the conversation, or empty */
    Ledger ledger;
    int64_t next_progress_ns;
    size_t progress_done;
    int code; /* of the error, once there is one */
    Error err;
} Call;

#define refuse(call, error_code, ...) ((call)->code = (error_code), error_set(&(call)->err, ERROR_USAGE, __VA_ARGS__))

static Revision find_revision(Str name) {
    Revision revision = REVISION_FIRST;
    while (revision < REVISION_COUNT && !str_is(name, REVISIONS[revision])) revision++;
    return revision;
}

static void put_revisions(JsonWriter *json, const char *key) {
    json_open_array(json, key);
    for (size_t i = REVISION_COUNT; i--;) json_put_c(json, NULL, REVISIONS[i]);
    json_close_array(json);
}

static JsonWriter open_message(Buf *out) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_c(&json, "jsonrpc", "2.0");
    return json;
}

static bool is_id(const Json *value) { return json_is(value, JSON_STRING) || json_is(value, JSON_NUMBER); }

/* JSON-RPC gives null for an id that could not be read. The later revisions leave it out, and their clients refuse
 * null.
 */
static void put_id(JsonWriter *json, const Connection *connection, const Json *id) {
    if (is_id(id)) {
        json_put_source(json, "id", json_source(id));
    } else if (!atomic_load(&connection->refuses_null_id)) {
        json_put_null(json, "id");
    }
}

static void put_offer(Call *call) {
    json_put_source(&call->result, "capabilities", S("{\"tools\":{}}"));
    json_put_c(&call->result, "instructions", INSTRUCTIONS);
}

static void put_cache_hints(Call *call) {
    if (call->revision < REVISION_STATELESS) return;
    json_put_int(&call->result, "ttlMs", LIST_TTL_MS);
    json_put_c(&call->result, "cacheScope", "public");
}

static bool initialize(Call *call) {
    const Json *wanted = json_get(call->params, "protocolVersion");
    if (!json_is(wanted, JSON_STRING)) return refuse(call, RPC_INVALID_PARAMS, "protocolVersion must be a string");
    call->revision = MIN(find_revision(json_text(call->arena, wanted)), REVISION_STATELESS - 1);
    atomic_store(&call->delivery->connection->revision, call->revision);
    json_put_c(&call->result, "protocolVersion", REVISIONS[call->revision]);
    json_put_source(&call->result, "serverInfo", S(SERVER_INFO));
    put_offer(call);
    return true;
}

static bool discover(Call *call) {
    if (call->revision < REVISION_STATELESS)
        return refuse(call, RPC_INVALID_PARAMS, "_meta needs " META_VERSION " %s", REVISIONS[REVISION_STATELESS]);
    put_revisions(&call->result, "supportedVersions");
    put_offer(call);
    put_cache_hints(call);
    return true;
}

static bool ping(Call *call) {
    return call->revision < REVISION_STATELESS || refuse(call, RPC_METHOD_NOT_FOUND, "this revision has no ping");
}

static bool list_tools(Call *call) {
    if (json_text(call->arena, json_get(call->params, "cursor")).len)
        return refuse(call, RPC_INVALID_PARAMS, "unknown cursor: the list has one page");
    tools_put_list(&call->result, call->arena);
    put_cache_hints(call);
    return true;
}

/* The protocol wants each figure higher than the last, so a later stage is silent until it passes the first. */
static void send_progress(void *context, const char *stage, size_t done, size_t total) {
    Call *call = context;
    int64_t now = clock_steady_ns();
    bool too_soon = now < call->next_progress_ns && done < total;
    if (too_soon || done <= call->progress_done || atomic_load(&call->delivery->cancelled)) return;
    call->next_progress_ns = now + PROGRESS_GAP_MS * NS_PER_MS;
    call->progress_done = done;
    Buf line = {0};
    JsonWriter json = open_message(&line);
    json_put_c(&json, "method", "notifications/progress");
    json_open_object(&json, "params");
    json_put_source(&json, "progressToken", json_source(json_get(call->meta, "progressToken")));
    json_put_size(&json, "progress", done);
    json_put_size(&json, "total", total);
    json_put_c(&json, "message", stage);
    json_close_object(&json);
    reply_close_json(&json);
    call->delivery->connection->send(call->delivery->connection->context, buf_str(&line));
    buf_free(&line);
}

static bool has_cancelled(void *context) {
    const Call *call = context;
    return atomic_load(&call->delivery->cancelled);
}

/* A shared server reads only under its roots, shows no file of secrets, and writes only in its data directory. */
static bool confine(Request *request, const StrList *roots, Error *err) {
    if (operation_param(request->operation, S("report_out")) && request_has(request, "report_out"))
        return error_set(err, ERROR_INPUT,
                         "this server saves reports only in its own data directory: leave out report_out");
    return roots_confine(request, roots, err) && secret_paths_refuse(request, err);
}

static bool run_tool(Call *call, const Operation *operation, const Json *arguments, Reply *reply) {
    Connection *connection = call->delivery->connection;
    workplace_return();
    Progress progress = {.report = send_progress, .context = call};
    Request request = request_new(call->arena, operation);
    request.data_dir = connection->data_dir;
    request.is_tool_call = true;
    request.caller = &(Caller){has_cancelled, .context = call};
    if (is_id(json_get(call->meta, "progressToken"))) request.progress = &progress;
    /* Two clients of a shared server may choose one name, and neither must be taken to have the other's code. */
    if (!connection->roots) call->session = json_text(call->arena, json_get(arguments, TOOL_SESSION));
    if (call->session.len) {
        call->ledger = sessions_recall(&connection->sessions, call->arena, call->session);
        request.ledger = &call->ledger;
    }
    if (!tools_read_arguments(&request, arguments, &call->err)) return false;
    if (!repos_apply(&connection->repos, &request, &call->err)) return false;
    if (connection->roots && !confine(&request, connection->roots, &call->err)) return false;
    return operation_run(&request, reply, &call->err);
}

static bool call_tool(Call *call) {
    Str name = json_text(call->arena, json_get(call->params, "name"));
    const Json *arguments = json_get(call->params, "arguments");
    const Operation *operation = tools_find(name);
    if (!operation) return refuse(call, RPC_INVALID_PARAMS, "unknown tool '%.*s'", STR_ARG(name));
    if (arguments && !json_is(arguments, JSON_OBJECT) && !json_is(arguments, JSON_NULL))
        return refuse(call, RPC_INVALID_PARAMS, "arguments must be an object");
    Reply reply = {0};
    bool ok = run_tool(call, operation, arguments, &reply);
    Str text = buf_finish(&reply.body, call->arena);
    if (!ok && call->err.kind == ERROR_USAGE && call->revision < REVISION_SOFT_ERRORS) {
        call->code = RPC_INVALID_PARAMS;
        return false;
    }
    if (ok && !atomic_load(&call->delivery->cancelled))
        sessions_remember(&call->delivery->connection->sessions, call->session, &call->ledger);
    json_open_array(&call->result, "content");
    json_open_object(&call->result, NULL);
    json_put_c(&call->result, "type", "text");
    json_put_str(&call->result, "text", ok ? text : str_from(call->err.message));
    json_close_object(&call->result);
    json_close_array(&call->result);
    json_put_bool(&call->result, "isError", !ok || reply.failed);
    return true;
}

static const struct {
    const char *name;
    bool (*answer)(Call *call);
} METHODS[] = {
    {"initialize", initialize}, {"server/discover", discover}, {"ping", ping},
    {"tools/list", list_tools}, {"tools/call", call_tool},
};

/* The revision of a message that names none. A handshake is about to choose one. */
static Str usual_revision(const Call *call, Str method) {
    const Envelope *envelope = call->delivery->envelope;
    if (!envelope) return str_from(REVISIONS[atomic_load(&call->delivery->connection->revision)]);
    if (envelope->revision.len && !str_is(method, "initialize")) return envelope->revision;
    return str_from(REVISIONS[REVISION_FIRST_OVER_HTTP]);
}

/* Otherwise a proxy could let one call through, and another be run. */
static bool check_envelope(Call *call, Str method) {
    const Envelope *envelope = call->delivery->envelope;
    if (!envelope || call->revision < REVISION_STATELESS) return true;
    const char *wrong = NULL;
    Str name = json_get_text(call->arena, call->params, "name");
    if (str_is(method, "tools/call") && !str_equal(envelope->name, name)) wrong = "Mcp-Name";
    if (!str_equal(envelope->method, method)) wrong = "Mcp-Method";
    return !wrong || refuse(call, RPC_HEADER_MISMATCH, "the %s header is missing, or differs from the body", wrong);
}

static bool choose_revision(Call *call, Str method) {
    const Envelope *envelope = call->delivery->envelope;
    const Json *named = json_get(call->meta, META_VERSION);
    if ((named || json_get(call->meta, META_CAPABILITIES)) && !json_is(named, JSON_STRING))
        return refuse(call, RPC_INVALID_PARAMS, "_meta needs a string in " META_VERSION);
    call->wanted_revision = named ? json_text(call->arena, named) : usual_revision(call, method);
    if (named && envelope && !str_equal(envelope->revision, call->wanted_revision))
        return refuse(call, RPC_HEADER_MISMATCH,
                      "the MCP-Protocol-Version header is missing, or differs from the body");
    call->revision = find_revision(call->wanted_revision);
    if (call->revision == REVISION_COUNT) return refuse(call, RPC_UNSUPPORTED_VERSION, "unsupported protocol version");
    return call->revision < REVISION_STATELESS || json_is(json_get(call->meta, META_CAPABILITIES), JSON_OBJECT) ||
           refuse(call, RPC_INVALID_PARAMS, "_meta lacks " META_CAPABILITIES);
}

static bool dispatch(Call *call, const Json *message) {
    const Json *method = json_get(message, "method");
    if (!str_is(json_text(call->arena, json_get(message, "jsonrpc")), "2.0") || !json_is(method, JSON_STRING) ||
        !is_id(json_get(message, "id"))) {
        return refuse(call, RPC_INVALID_REQUEST,
                      "a request needs jsonrpc \"2.0\", a method, and a string or number id");
    }
    if (call->params && !json_is(call->params, JSON_OBJECT) && !json_is(call->params, JSON_NULL))
        return refuse(call, RPC_INVALID_PARAMS, "params must be an object");
    Str name = json_text(call->arena, method);
    if (!choose_revision(call, name) || !check_envelope(call, name)) return false;
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (str_is(name, METHODS[i].name)) return METHODS[i].answer(call);
    }
    return refuse(call, RPC_METHOD_NOT_FOUND, "unknown method '%.*s'", STR_ARG(name));
}

static void put_error(JsonWriter *json, int code, const char *message, Str wanted_revision) {
    json_open_object(json, "error");
    json_put_int(json, "code", code);
    json_put_c(json, "message", message);
    if (code == RPC_UNSUPPORTED_VERSION) {
        json_open_object(json, "data");
        put_revisions(json, "supported");
        json_put_str(json, "requested", wanted_revision);
        json_close_object(json);
    }
    json_close_object(json);
}

static bool wants_response(const Json *message) {
    const Json *method = json_get(message, "method");
    bool is_notification = json_is(method, JSON_STRING) && !json_get(message, "id");
    bool is_response = !method && (json_get(message, "result") || json_get(message, "error"));
    return !is_notification && !is_response;
}

static void add_response(Delivery *delivery, const Json *message, Buf *out) {
    Buf result = {0};
    const Json *params = json_get(message, "params");
    Call call = {delivery, &delivery->arena, params, json_get(params, "_meta"), .result = {.out = &result}};
    JsonWriter json = open_message(out);
    put_id(&json, delivery->connection, json_get(message, "id"));
    json_open_object(&call.result, NULL);
    if (dispatch(&call, message)) {
        atomic_store(&delivery->connection->refuses_null_id, call.revision >= REVISION_SOFT_ERRORS);
        if (call.revision >= REVISION_STATELESS) {
            json_put_c(&call.result, "resultType", "complete");
            json_put_source(&call.result, "_meta", S("{\"io.modelcontextprotocol/serverInfo\":" SERVER_INFO "}"));
        }
        json_close_object(&call.result);
        json_put_source(&json, "result", buf_str(&result));
    } else {
        put_error(&json, call.code, call.err.message, call.wanted_revision);
        delivery->error_code = call.code;
    }
    delivery->is_stateless = call.revision >= REVISION_STATELESS;
    json_close_object(&json);
    buf_free(&result);
}

static bool is_batch(const Json *message) { return json_is(message, JSON_ARRAY) && json_first(message); }

static bool has_method(Delivery *delivery, const char *name) {
    return str_is(json_text(&delivery->arena, json_get(delivery->message, "method")), name);
}

bool protocol_is_slow(Delivery *delivery) { return is_batch(delivery->message) || has_method(delivery, "tools/call"); }

const Json *protocol_cancelled_id(Delivery *delivery) {
    if (!has_method(delivery, "notifications/cancelled")) return NULL;
    return json_get(json_get(delivery->message, "params"), "requestId");
}

void protocol_answer(Delivery *delivery) {
    Buf line = {0};
    if (atomic_load(&delivery->cancelled)) return;
    if (is_batch(delivery->message)) {
        JSON_EACH (message, delivery->message) {
            if (!wants_response(message)) continue;
            buf_add_char(&line, line.len ? ',' : '[');
            add_response(delivery, message, &line);
        }
        if (line.len) buf_add_char(&line, ']');
    } else if (wants_response(delivery->message)) {
        add_response(delivery, delivery->message, &line);
    }
    if (line.len && !atomic_load(&delivery->cancelled)) {
        buf_add_char(&line, '\n');
        delivery->connection->send(delivery->connection->context, buf_str(&line));
    }
    buf_free(&line);
}

void protocol_reject(const Connection *connection, int code, const char *message) {
    Buf line = {0};
    JsonWriter json = open_message(&line);
    put_id(&json, connection, NULL);
    put_error(&json, code, message, S(""));
    reply_close_json(&json);
    connection->send(connection->context, buf_str(&line));
    buf_free(&line);
}
