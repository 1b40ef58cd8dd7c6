/* What the bench screen needs before a run: the suite and the selectors. */
#include "ops/guidance/request.h"

static bool list_asks(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Str path = suite_path(request);
    AskList asks = {0};
    bool found = path.len && asks_read(request->arena, path, catalog, &asks, err);
    if (path.len && !found && err->kind != ERROR_NOT_FOUND) return false;
    JsonWriter json = reply_open_json(reply);
    if (path.len) json_put_str(&json, "file", path);
    if (path.len) json_put_bool(&json, "found", found);
    json_open_array(&json, "asks");
    for (size_t i = 0; i < asks.count; i++) {
        json_open_object(&json, NULL);
        ask_put_json(&json, &asks.items[i]);
        json_put_strs(&json, "discount", &asks.items[i].discount);
        json_close_object(&json);
    }
    json_close_array(&json);
    reply_close_json(&json);
    return true;
}

static bool run_asks(const Request *request, Reply *reply, Error *err) {
    return with_catalog(request, list_asks, reply, err);
}

static bool run_models(const Request *request, Reply *reply, Error *err) {
    Settings settings;
    Catalog catalog;
    if (!locate_catalog(request, &catalog, err)) catalog = (Catalog){0};
    bool complete = settings_load(request->arena, &settings, err);
    StrList names = selector_names(request->arena, &catalog, &settings);
    StrList models = {0};
    Str agent = request_text(request, "agent");
    if (agent.len) vec_push(request->arena, &models, agent);
    for (size_t i = 0; i < names.count; i++) vec_push(request->arena, &models, names.items[i]);
    JsonWriter json = reply_open_json(reply);
    json_put_strs(&json, "models", &models);
    Str warning = complete ? selector_explain_default(request->arena, &catalog, &settings) : str_from(err->message);
    if (warning.len && !agent.len) json_put_str(&json, "warning", warning);
    reply_close_json(&json);
    return true;
}

const Operation OPERATION_ASKS = {
    .name = "asks",
    .summary = "The suite of asks, checked against the menu",
    .params = (const Param[]){PARAMS_CATALOG, PARAM_ASKS, {0}},
    .run = run_asks,
};

const Operation OPERATION_MODELS = {
    .name = "models",
    .summary = "The selectors that can run, the default first",
    .params = (const Param[]){PARAMS_CATALOG, PARAM_AGENT, {0}},
    .run = run_models,
};
