#include "guidance/catalog/coverage.h"
#include "guidance/catalog/menu.h"
#include "ops/guidance/catalog/catalog.h"
#include "ops/guidance/members.h"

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
    json_put_bool(json, "writable", item->path.len > 0 && item_is_users(item));
    if (item->origin != ORIGIN_PROJECT) json_put_c(json, "origin", origin_name(item->origin));
    json_put_c(json, "trigger", trigger_name(item->trigger));
    put_fit(json, item);
    json_put_size(json, "tokens", item_menu_tokens(item));
    json_put_size(json, "bodyTokens", item_body_tokens(item));
    put_other_members(arena, json, item->reported,
                      "id kind for materials concrete hasFencedExample hasSkeleton file "
                      "writable origin trigger fit label shown why tokens bodyTokens");
    json_close_object(json);
}

static void put_coverage(Arena *arena, JsonWriter *json, const Catalog *catalog, const Coverage *coverage) {
    const Json *reported = json_get(catalog->reported, "coverage");
    json_open_object(json, "coverage");
    json_put_size(json, "nodes", catalog->items.count);
    json_put_size(json, "concrete", coverage->concrete);
    json_open_object(json, "payloads");
    json_put_size(json, "materials", coverage->with_materials);
    json_put_size(json, "fencedExamples", coverage->with_example);
    json_put_size(json, "skeletons", coverage->with_skeleton);
    json_close_object(json);
    json_put_size(json, "withoutFor", coverage->invisible);
    put_other_members(arena, json, json_is(reported, JSON_OBJECT) ? reported : NULL,
                      "nodes concrete payloads withoutFor");
    json_close_object(json);
}

static void put_host(Arena *arena, JsonWriter *json, const Catalog *catalog, const Coverage *coverage) {
    StrList hosts = catalog->style ? menu_style_names(arena) : (StrList){0};
    json_put_strs(json, "hosts", &hosts);
    json_open_object(json, "menu");
    if (catalog->style) json_put_c(json, "host", catalog->style->name);
    if (catalog->capture.program.len) {
        json_open_object(json, "capture");
        json_put_str(json, "program", catalog->capture.program);
        json_put_size(json, "differing", catalog->capture.surprises);
        json_close_object(json);
    } else if (catalog->style && catalog->style->note) {
        json_put_c(json, "note", catalog->style->note);
    }
    if (catalog->setup.model.len) json_put_str(json, "model", catalog->setup.model);
    json_put_size(json, "tokens", coverage->menu_tokens);
    json_put_size(json, "alwaysOnTokens", coverage->always_tokens);
    for (Fit fit = 0; fit < FITS; fit++) json_put_size(json, fit_name(fit), coverage->fits[fit]);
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

void put_menu(Arena *arena, JsonWriter *json, const Catalog *catalog, const Findings *findings) {
    Coverage coverage = coverage_of(catalog);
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
    put_host(arena, json, catalog, &coverage);
    put_coverage(arena, json, catalog, &coverage);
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
    put_findings(json, findings);
}

void put_pull(Arena *arena, JsonWriter *json, const Catalog *catalog, const Pull *pull) {
    put_other_members(arena, json, pull->details, "ok reader markdown");
    json_put_c(json, "reader", catalog_reader(catalog));
    json_put_str(json, "markdown", pull->text);
}
