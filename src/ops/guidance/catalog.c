/* The package screen: the menu, one node's pull, and the prompt that a model is sent. */
#include "base/text.h"
#include "guidance/checks.h"
#include "guidance/menu.h"
#include "guidance/selector.h"
#include "ops/guidance/shared.h"
#include "tokens/count.h"

enum { ID_WIDTH_MAX = 32, FINDINGS_SHOWN = 20 };

typedef struct {
    size_t concrete;
    size_t with_materials;
    size_t with_example;
    size_t with_skeleton;
    size_t invisible;
    size_t fits[FITS];
    size_t menu_tokens;
    size_t always_tokens; /* of the rules that are always in context */
} Coverage;

/* With its line end. */
static size_t line_tokens(const Item *item) {
    return item->line.len ? tokens_count(tokenizer_o200k(), item->line) + 1 : 0;
}
static size_t body_tokens(const Item *item) { return tokens_count(tokenizer_o200k(), item->body); }

static Coverage coverage_of(const Catalog *catalog) {
    Coverage coverage = {0};
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        coverage.concrete += item_is_concrete(item);
        coverage.with_materials += item->materials > 0;
        coverage.with_example += item->has_example;
        coverage.with_skeleton += item->has_skeleton;
        coverage.invisible += !item->description.len && item->trigger == TRIGGER_MODEL;
        coverage.fits[item->fit]++;
        coverage.menu_tokens += line_tokens(item);
        if (item->trigger == TRIGGER_ALWAYS) coverage.always_tokens += body_tokens(item);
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

static void put_fit(JsonWriter *json, const Item *item) {
    json_put_c(json, "fit", fit_name(item->fit));
    if (!str_equal(item->label, item->id)) json_put_str(json, "label", item->label);
    if (item->fit == FIT_SHORTENED) json_put_str(json, "shown", item->shown);
    if (item->why.len) json_put_str(json, "why", item->why);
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
    json_put_str(json, "file", item->file);
    json_put_bool(json, "writable", item->path.len > 0);
    json_put_c(json, "trigger", trigger_name(item->trigger));
    put_fit(json, item);
    json_put_size(json, "tokens", line_tokens(item));
    json_put_size(json, "bodyTokens", body_tokens(item));
    put_other_members(arena, json, item->reported,
                      "id kind for materials concrete hasFencedExample hasSkeleton file "
                      "writable trigger fit label shown why tokens bodyTokens");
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

static void put_host(Arena *arena, JsonWriter *json, const Catalog *catalog) {
    Coverage coverage = coverage_of(catalog);
    StrList hosts = catalog->style ? menu_style_names(arena) : (StrList){0};
    json_put_strs(json, "hosts", &hosts);
    json_open_object(json, "menu");
    if (catalog->style) json_put_c(json, "host", catalog->style->name);
    if (catalog->style && catalog->style->note) json_put_c(json, "note", catalog->style->note);
    json_put_size(json, "tokens", coverage.menu_tokens);
    json_put_size(json, "alwaysOnTokens", coverage.always_tokens);
    for (Fit fit = 0; fit < FITS; fit++) json_put_size(json, fit_name(fit), coverage.fits[fit]);
    if (catalog->budget.limit) {
        json_open_object(json, "budget");
        json_put_c(json, "unit", catalog->budget.unit);
        json_put_size(json, "limit", catalog->budget.limit);
        json_put_size(json, "reserved", catalog->budget.reserved);
        json_put_size(json, "wanted", catalog->budget.wanted);
        json_close_object(json);
    }
    json_close_object(json);
}

static void put_findings(JsonWriter *json, const Findings *findings) {
    json_open_array(json, "findings");
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        json_open_object(json, NULL);
        json_put_c(json, "check", check_name(finding->check));
        json_put_str(json, "id", finding->item->id);
        if (finding->other) json_put_str(json, "other", finding->other->id);
        json_put_str(json, "message", finding->message);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_menu(Arena *arena, JsonWriter *json, const Catalog *catalog) {
    json_put_c(json, "kind", "menu");
    json_open_object(json, "package");
    json_put_str(json, "path", catalog->path);
    json_put_str(json, "id", catalog->name);
    if (catalog->package) json_put_c(json, "format", catalog->package->name);
    if (catalog->cover.id.len) json_put_str(json, "cover", catalog->cover.id);
    json_close_object(json);
    json_put_c(json, "reader", catalog_reader(catalog));
    put_other_members(arena, json, catalog->reported,
                      "ok kind package reader coverage kinds nodes problems hosts menu findings");
    put_host(arena, json, catalog);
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
        buf_format(out, "%s%s [%zu tokens]\n", item->has_example ? " [example]" : "",
                   item->has_skeleton ? " [skeleton]" : "", line_tokens(item));
    }
}

static void add_budget(Buf *out, const Catalog *catalog) {
    const MenuBudget *budget = &catalog->budget;
    if (budget->limit) {
        buf_format(out, "%s has %zu %s for skills: its own take %zu, and these need %zu\n", catalog->style->title,
                   budget->limit, budget->unit, budget->reserved, budget->wanted);
    }
    if (catalog->style->note) buf_format(out, "%s\n", catalog->style->note);
}

static void add_entry(Arena *arena, Buf *out, const Item *item, size_t id_width) {
    add_padded(out, item->id, id_width);
    buf_format(out, "%4zu %6zu  ", line_tokens(item), body_tokens(item));
    if (item->fit != FIT_WHOLE) {
        buf_format(out, "[%s: ", fit_name(item->fit));
        add_inline(arena, out, item->why);
        buf_add_c(out, item->shown.len ? "] " : "]");
    }
    add_inline(arena, out, item->shown.len || item->fit != FIT_WHOLE ? item->shown : S("[no description]"));
    buf_add_char(out, '\n');
}

static void add_files(Arena *arena, Buf *out, const Catalog *catalog) {
    Coverage coverage = coverage_of(catalog);
    Map kinds = {0};
    size_t id_width = 0;
    for (size_t i = 0; i < catalog->items.count; i++) {
        map_entry(arena, &kinds, catalog->items.items[i].kind, NULL)->value++;
        id_width = MIN(MAX(id_width, catalog->items.items[i].id.len), ID_WIDTH_MAX);
    }
    text_add_one_line(out, catalog->path);
    buf_format(out, "\n%zu item%s%s", catalog->items.count, plural(catalog->items.count),
               kinds.entries.count ? ": " : "");
    add_tally(arena, out, &kinds, SIZE_MAX);
    buf_format(out, "\nmenu (%s): %zu tokens", catalog->style->name, coverage.menu_tokens);
    for (Fit fit = 0; fit < FITS; fit++) {
        if (coverage.fits[fit]) buf_format(out, ", %zu %s", coverage.fits[fit], fit_name(fit));
    }
    if (coverage.always_tokens) buf_format(out, "; always in context: %zu tokens", coverage.always_tokens);
    buf_add_char(out, '\n');
    add_budget(out, catalog);
    if (catalog->items.count) buf_add_c(out, "\n## Items, with their tokens on the menu and when used\n");
    for (size_t i = 0; i < catalog->items.count; i++) add_entry(arena, out, &catalog->items.items[i], id_width);
}

static void add_findings(Arena *arena, Buf *out, const Findings *findings, bool whole) {
    size_t counts[CHECKS] = {0};
    buf_add_c(out, findings->count ? "\n## Findings\n" : "\nNo findings.\n");
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        bool is_last = i + 1 == findings->count || finding[1].check != finding->check;
        if (++counts[finding->check] <= FINDINGS_SHOWN || whole) {
            buf_format(out, "%-11s ", check_name(finding->check));
            add_inline(arena, out,
                       str_format(arena, "%.*s: %.*s", STR_ARG(finding->item->id), STR_ARG(finding->message)));
            buf_add_char(out, '\n');
        } else if (is_last) {
            buf_format(out, "%-11s and %zu more (--all shows every one)\n", check_name(finding->check),
                       counts[finding->check] - FINDINGS_SHOWN);
        }
    }
}

static void add_package(Arena *arena, Buf *out, const Catalog *catalog) {
    Coverage coverage = coverage_of(catalog);
    text_add_one_line(out, catalog->path);
    buf_format(out, " (%s reader)\n%zu node%s, %zu concrete, %zu without `for`", catalog_reader(catalog),
               catalog->items.count, plural(catalog->items.count), coverage.concrete, coverage.invisible);
    if (catalog->cover.id.len) buf_add_c(out, "; the cover is ");
    text_add_one_line(out, catalog->cover.id);
    buf_add_char(out, '\n');
    add_items(arena, out, catalog);
}

/* The page asks for the menu even while the suite has a fault, which its own screen tells. */
static bool show_menu(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    AskList asks;
    bool has_asks =
        request_has(request, "asks") && asks_read(arena, request_text(request, "asks"), catalog, &asks, err);
    if (request_has(request, "asks") && !has_asks && !request->roots) return false;
    Findings findings = checks_run(arena, catalog, has_asks ? &asks : NULL);
    reply->gate_failed = request_flag(request, "strict") && (findings.count || catalog->problems.count);
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        put_menu(arena, &json, catalog);
        put_findings(&json, &findings);
        reply_close_json(&json);
        return true;
    }
    (catalog->package ? add_package : add_files)(arena, &reply->body, catalog);
    add_findings(arena, &reply->body, &findings, request_flag(request, "all"));
    add_problems(&reply->body, catalog);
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
            PARAM_ASKS,
            PARAM_REWORD,
            PARAM_ALL,
            {"strict", PARAM_FLAG, PARAM_LOCAL, NULL, "Exit with 3 if there is any finding or problem", NULL, NULL},
            {0}},
    .run = run_catalog,
};

const Operation OPERATION_PULL = {
    .name = "pull",
    .summary = "What an agent receives when it pulls one node",
    .params = (const Param[]){{"id", PARAM_TEXT, PARAM_REQUIRED, "ID", "The node", NULL, NULL}, PARAMS_CATALOG, {0}},
    .run = run_pull,
};

const Operation OPERATION_PROMPT = {
    .name = "prompt",
    .summary = "The exact messages that a model is sent for an ask",
    .params =
        (const Param[]){
            {"ask", PARAM_TEXT, PARAM_REQUIRED, "ASK", "The ask", NULL, NULL}, PARAMS_CATALOG, PARAM_REWORD, {0}},
    .run = run_prompt,
};
