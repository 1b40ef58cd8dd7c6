#include "front/cli/lode.h"

#include "base/text/path.h"
#include "ops/code/lode.h"
#include "ops/code/operations.h"
#include "os/env.h"
#include "os/file.h"
#include "os/fs.h"

extern const Operation COMMAND_LODE_SERVE;

static bool decline(const Request *request, Reply *reply, Error *err) {
    (void)reply;
    return error_set(err, ERROR_INPUT, "%s is not supported: %s", request->operation->name,
                     request->operation->summary);
}

#define DECLINED(command, reason) \
    (&(const Operation){.name = (command), .summary = (reason), .params = (const Param[]){{0}}, .run = decline})

static const Operation *const SERVING[] = {&COMMAND_LODE_SERVE, NULL};
static const Operation *const UNSUPPORTED[] = {
    DECLINED("embed", "winnow ranks without embeddings"),
    DECLINED("kuzu-sync", "winnow keeps its graph in its own index"),
    DECLINED("rerank-model", "winnow ranks without a model"),
    NULL,
};

const OperationGroup *const LODE_GROUPS[] = {&CODE_OPERATIONS, &(const OperationGroup){"Serving", SERVING},
                                             &(const OperationGroup){"Not supported", UNSUPPORTED}, NULL};

Str lode_data_dir(Arena *arena) {
    Str chosen = env_get(ENV_LODE_DATA_DIR);
    if (!chosen.len) chosen = env_get(ENV_KG_DATA_DIR);
    return chosen.len || !fs_home().len ? chosen : path_join(arena, fs_home(), S(".local/share/lode"));
}

static void put_sorted(JsonWriter *json, Arena *arena, const Json *value) {
    if (json_is(value, JSON_ARRAY)) {
        json_open_array(json, NULL);
        JSON_EACH (item, value) put_sorted(json, arena, item);
        json_close_array(json);
    } else if (json_is(value, JSON_OBJECT)) {
        StrList keys = {0};
        JSON_EACH (key, value) vec_push(arena, &keys, json_text(arena, key));
        str_list_sort(&keys);
        json_open_object(json, NULL);
        for (size_t i = 0; i < keys.count; i++) {
            json_put_key(json, keys.items[i]);
            put_sorted(json, arena, json_get(value, str_c(arena, keys.items[i])));
        }
        json_close_object(json);
    } else {
        json_put_source(json, NULL, json_source(value));
    }
}

bool lode_run_command(Request *request, Reply *reply, Error *err) {
    bool is_pack = request->operation == &OP_CONTEXT;
    const Json *value;
    request->json |= is_pack || !file_is_terminal(STANDARD_OUTPUT);
    if (!lode_run(request, S(""), reply, err)) return false;
    /* A reply stays as it was counted: indenting it would break its budget. */
    bool has_budget = is_pack || (operation_param(request->operation, S("budget")) && request_has(request, "budget"));
    if (!request->json || has_budget || !reply->body.len) return true;
    if (!json_parse(request->arena, S("the reply"), str_copy(request->arena, buf_str(&reply->body)), &value, err))
        return false;
    reply->body.len = 0;
    put_sorted(&(JsonWriter){.out = &reply->body, .indent = 2}, request->arena, value);
    buf_add_char(&reply->body, '\n');
    return true;
}
