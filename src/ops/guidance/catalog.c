/* The package screen: the menu, one node's pull, and the prompt that a model is sent. */
#include "base/text.h"
#include "guidance/asks.h"
#include "guidance/selector.h"
#include "ops/guidance/shared.h"
#include "tokens/count.h"

enum { ID_WIDTH_MAX = 32 };

typedef struct {
    size_t concrete;
    size_t with_materials;
    size_t with_example;
    size_t with_skeleton;
    size_t invisible;
} Coverage;

static Coverage coverage_of(const Catalog *catalog) {
    Coverage coverage = {0};
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        coverage.concrete += item_is_concrete(item);
        coverage.with_materials += item->materials > 0;
        coverage.with_example += item->has_example;
        coverage.with_skeleton += item->has_skeleton;
        coverage.invisible += !item->description.len;
    }
    return coverage;
}

/* Passes on what the host program said, but for the keys in `written`. */
static void put_other_members(Arena *arena, JsonWriter *json, const Json *object, const char *written) {
    JSON_EACH (key, object) {
        Str name = json_text(arena, key);
        if (str_among(name, written)) continue;
        json_put_key(json, name);
        json_put_source(json, NULL, json_source(key + 1));
    }
}

static void put_item(Arena *arena, JsonWriter *json, const Item *item) {
    json_open_object(json, NULL);
    json_put_str(json, "id", item->id);
    if (item->kind.len) json_put_str(json, "kind", item->kind);
    if (item->description.len) json_put_str(json, "for", item->description);
    if (item->materials) json_put_size(json, "materials", item->materials);
    json_put_bool(json, "concrete", item_is_concrete(item));
    if (item->has_example) json_put_bool(json, "hasFencedExample", true);
    if (item->has_skeleton) json_put_bool(json, "hasSkeleton", true);
    put_other_members(arena, json, item->reported, "id kind for materials concrete hasFencedExample hasSkeleton");
    json_close_object(json);
}

static void put_coverage(Arena *arena, JsonWriter *json, const Catalog *catalog) {
    Coverage coverage = coverage_of(catalog);
    const Json *reported = json_get(catalog->reported, "coverage");
    json_open_object(json, "coverage");
    json_put_size(json, "nodes", catalog->items.count);
    json_put_size(json, "concrete", coverage.concrete);
    json_open_object(json, "payloads");
    json_put_size(json, "materials", coverage.with_materials);
    json_put_size(json, "fencedExamples", coverage.with_example);
    json_put_size(json, "skeletons", coverage.with_skeleton);
    json_close_object(json);
    json_put_size(json, "withoutFor", coverage.invisible);
    put_other_members(arena, json, json_is(reported, JSON_OBJECT) ? reported : NULL,
                      "nodes concrete payloads withoutFor");
    json_close_object(json);
}

static void put_menu(Arena *arena, JsonWriter *json, const Catalog *catalog) {
    json_put_c(json, "kind", "menu");
    json_open_object(json, "package");
    json_put_str(json, "path", catalog->path);
    json_put_str(json, "id", catalog->name);
    if (catalog->cover.id.len) json_put_str(json, "cover", catalog->cover.id);
    json_close_object(json);
    json_put_c(json, "reader", catalog_reader(catalog));
    put_other_members(arena, json, catalog->reported, "ok kind package reader coverage kinds nodes problems");
    put_coverage(arena, json, catalog);
    json_open_array(json, "kinds");
    for (size_t i = 0; i < catalog->kinds.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "name", catalog->kinds.items[i].name);
        json_put_str(json, "purpose", catalog->kinds.items[i].purpose);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "nodes");
    for (size_t i = 0; i < catalog->items.count; i++) put_item(arena, json, &catalog->items.items[i]);
    json_close_array(json);
    put_problems(json, catalog);
}

static void add_padded(Buf *out, Str text, size_t width) {
    text_add_one_line(out, text);
    buf_format(out, "%*s", (int)(width - MIN(width, text.len) + 2), "");
}

static void add_items(Arena *arena, Buf *out, const Catalog *catalog) {
    size_t id_width = 0;
    size_t kind_width = 0;
    for (size_t i = 0; i < catalog->items.count; i++) {
        id_width = MIN(MAX(id_width, catalog->items.items[i].id.len), ID_WIDTH_MAX);
        kind_width = MIN(MAX(kind_width, catalog->items.items[i].kind.len), ID_WIDTH_MAX);
    }
    if (catalog->items.count) buf_add_c(out, "\n## Nodes\n");
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        add_padded(out, item->id, id_width);
        if (kind_width) add_padded(out, item->kind, kind_width);
        add_inline(arena, out, item->description.len ? item->description : S("INVISIBLE: it has no `for` line"));
        if (item->materials) buf_format(out, " [%zu material%s]", item->materials, plural(item->materials));
        buf_format(out, "%s%s\n", item->has_example ? " [example]" : "", item->has_skeleton ? " [skeleton]" : "");
    }
}

static void add_menu(Arena *arena, Buf *out, const Catalog *catalog) {
    Coverage coverage = coverage_of(catalog);
    text_add_one_line(out, catalog->path);
    buf_format(out, " (%s reader)\n%zu node%s, %zu concrete, %zu without `for`", catalog_reader(catalog),
               catalog->items.count, plural(catalog->items.count), coverage.concrete, coverage.invisible);
    if (catalog->cover.id.len) buf_add_c(out, "; the cover is ");
    text_add_one_line(out, catalog->cover.id);
    buf_add_char(out, '\n');
    add_items(arena, out, catalog);
    add_problems(out, catalog);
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
    put_other_members(request->arena, &json, pull.details, "ok reader markdown");
    json_put_c(&json, "reader", catalog_reader(catalog));
    json_put_str(&json, "markdown", pull.text);
    reply_close_json(&json);
    return true;
}

static bool show_prompt(const Request *request, const Catalog *catalog, Str ask, Reply *reply, Error *err) {
    const Str system = S(SELECTOR_SYSTEM_PROMPT);
    Str menu;
    if (!ask_check(request->arena, &(Ask){.text = ask}, catalog, err)) return false;
    if (!catalog_menu(request->arena, catalog, ask, &menu, err)) return false;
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
    if (request_has(request, "id")) {
        return prompt ? error_set(err, ERROR_USAGE, "give an ID or --prompt, not both")
                      : show_pull(request, catalog, reply, err);
    }
    if (prompt) return show_prompt(request, catalog, request_text(request, "prompt"), reply, err);
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        put_menu(request->arena, &json, catalog);
        reply_close_json(&json);
    } else {
        add_menu(request->arena, &reply->body, catalog);
    }
    return true;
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
    .details = "An agent picks a node by its `for` line alone. This lists each node's line, flags the nodes that have "
               "none, and says why any file did not load.",
    .examples = "winnow catalog --package .ghost\n"
                "winnow catalog foundation.motion\n"
                "winnow catalog --prompt \"Build a pricing page\"",
    .params =
        (const Param[]){{"id", PARAM_TEXT, PARAM_POSITIONAL, "ID", "Print what pulling this node gives", NULL, NULL},
                        {"prompt", PARAM_TEXT, 0, "ASK", "Print the exact prompt for this ask", NULL, NULL},
                        PARAM_PACKAGE,
                        PARAM_GHOST,
                        {0}},
    .run = run_catalog,
};

const Operation OPERATION_PULL = {
    .name = "pull",
    .summary = "What an agent receives when it pulls one node",
    .params =
        (const Param[]){
            {"id", PARAM_TEXT, PARAM_REQUIRED, "ID", "The node", NULL, NULL}, PARAM_PACKAGE, PARAM_GHOST, {0}},
    .run = run_pull,
};

const Operation OPERATION_PROMPT = {
    .name = "prompt",
    .summary = "The exact messages that a model is sent for an ask",
    .params =
        (const Param[]){
            {"ask", PARAM_TEXT, PARAM_REQUIRED, "ASK", "The ask", NULL, NULL}, PARAM_PACKAGE, PARAM_GHOST, {0}},
    .run = run_prompt,
};
