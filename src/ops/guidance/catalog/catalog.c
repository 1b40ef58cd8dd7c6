/* `catalog`: the menu, what one item gives when it is used, and the prompt that a model is sent. */
#include "ops/guidance/catalog/catalog.h"
#include "ops/guidance/document_keys.h"

#include "guidance/bench/selector.h"
#include "ops/guidance/request.h"
#include "tokens/count.h"

/* The page asks for the menu even while the suite has a fault, which its own screen tells. */
static bool show_menu(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    AskList asks;
    /* On the command line only a named suite counts, so that a file lying near cannot change what --strict says. */
    Str suite = request->roots ? suite_path(request) : request_text(request, "asks");
    bool has_asks = suite.len && asks_read(arena, suite, catalog, &asks, err);
    if (request_has(request, "asks") && !has_asks && !request->roots) return false;
    Findings findings = checks_run(arena, catalog, has_asks ? &asks : NULL);
    reply->gate_failed = request_flag(request, "strict") && (findings.count || catalog->problems.count);
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        put_menu(arena, &json, catalog, &findings);
        reply_close_json(&json);
        return true;
    }
    add_menu(arena, &reply->body, catalog, &findings, request_flag(request, "all"));
    return true;
}

static bool show_pull(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Pull pull;
    if (!catalog_pull(request->arena, catalog, request_text(request, "id"), &pull, err)) return false;
    if (!request->json) {
        buf_add(&reply->body, pull.text);
        reply->verbatim = true;
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    put_pull(request->arena, &json, catalog, &pull);
    reply_close_json(&json);
    return true;
}

static bool show_prompt(const Request *request, const Catalog *catalog, Str ask, Reply *reply, Error *err) {
    const Str system = S(SELECTOR_SYSTEM_PROMPT);
    Str menu;
    if (!ask_check(request->arena, &(Ask){.text = ask}, catalog, err)) return false;
    if (!catalog_menu(request->arena, catalog, ask, NULL, &menu, err)) return false;
    if (!request->json) {
        buf_format(&reply->body, "[system]\n%.*s\n\n[user]\n%.*s", STR_ARG(system), STR_ARG(menu));
        reply->verbatim = true;
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    json_put_c(&json, "reader", catalog_reader(catalog));
    json_put_str(&json, "system", system);
    json_put_str(&json, "user", menu);
    json_put_size(&json, "tokens", tokens_count(tokenizer_o200k(), system) + tokens_count(tokenizer_o200k(), menu));
    reply_close_json(&json);
    return true;
}

static bool show_catalog(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    bool prompt = request_has(request, "prompt");
    bool checks = request_flag(request, "strict") || (request_has(request, "asks") && !request->roots);
    if (checks && (prompt || request_has(request, "id")))
        return error_set(err, ERROR_USAGE, "--strict and --asks check the whole catalog: give no ID or --prompt");
    if (request_has(request, "id")) {
        return prompt ? error_set(err, ERROR_USAGE, "give an ID or --prompt, not both")
                      : show_pull(request, catalog, reply, err);
    }
    return prompt ? show_prompt(request, catalog, request_text(request, "prompt"), reply, err)
                  : show_menu(request, catalog, reply, err);
}

static bool show_prompt_for_ask(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    return show_prompt(request, catalog, request_text(request, "ask"), reply, err);
}

static bool run_catalog(const Request *request, Reply *reply, Error *err) {
    return with_catalog(request, show_catalog, reply, err);
}

static bool run_pull(const Request *request, Reply *reply, Error *err) {
    return with_catalog(request, show_pull, reply, err);
}

static bool run_prompt(const Request *request, Reply *reply, Error *err) {
    return with_catalog(request, show_prompt_for_ask, reply, err);
}

const Operation OPERATION_CATALOG = {
    .name = "catalog",
    .summary = "Show the guidance that an agent can pick from, and what it cannot see",
    .details =
        "An agent picks a skill, a rule or a tool by its description alone. This lists each one as the model sees "
        "it, with its cost in tokens; finds missing, vague, overlong and look-alike descriptions and clashing "
        "names; and says why any file did not load. With --asks, it also lists the items that no ask tests.",
    .examples = "winnow catalog --host claude-code\n"
                "winnow catalog --mcp \"npx -y @modelcontextprotocol/server-memory\"\n"
                "winnow catalog --package .ghost foundation.motion\n"
                "winnow catalog --prompt \"Build a pricing page\"",
    .params =
        (const Param[]){
            {"id", PARAM_TEXT, PARAM_POSITIONAL, "ID", "Print what using this item gives", NULL, NULL},
            {"prompt", PARAM_TEXT, 0, "ASK", "Print the exact prompt for this ask", NULL, NULL},
            PARAMS_CATALOG,
            PARAM_CAPTURE,
            PARAM_ASKS,
            PARAM_REWORD,
            PARAM_ALL,
            {"strict", PARAM_FLAG, PARAM_LOCAL, NULL, "Exit with 3 if there is any finding or problem", NULL, NULL},
            {0}},
    .run = run_catalog,
};

const Operation OPERATION_PULL = {
    .name = "pull",
    .summary = "What an agent receives when it uses one item",
    .params = (const Param[]){{"id", PARAM_TEXT, PARAM_REQUIRED, "ID", "The item", NULL, NULL}, PARAMS_CATALOG, {0}},
    .run = run_pull,
};

const Operation OPERATION_PROMPT = {
    .name = "prompt",
    .summary = "The exact messages that a model is sent for an ask",
    .params =
        (const Param[]){
            {"ask", PARAM_TEXT, PARAM_REQUIRED, "ASK", "The ask", NULL, NULL}, PARAMS_CATALOG, PARAM_REWORD, {0}},
    .document_keys = PROMPT_KEYS,
    .run = run_prompt,
};
