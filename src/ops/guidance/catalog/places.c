/* What the page tells someone whose folder has no guidance: where winnow looked, and where its example is. */
#include "base/text/path.h"
#include "guidance/catalog/menu.h"
#include "ops/guidance/request.h"
#include "os/fs.h"
#include "os/process/self.h"

enum { EXAMPLE_LEVELS_MAX = 3 };

/* Beside an installed program, or in the checkout that a built one is in. Empty when there is none. */
static Str find_example(Arena *arena) {
    static const char *const PLACES[] = {"share/winnow/examples/skills", "examples/skills"};
    Str folder;
    Error ignored;
    if (!fs_resolve(arena, str_from(self_program()), &folder, &ignored)) return S("");
    for (size_t level = 0; level < EXAMPLE_LEVELS_MAX; level++) {
        folder = path_parent(folder);
        for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
            Str example = path_join(arena, folder, str_from(PLACES[i]));
            if (fs_info(path_join(arena, example, S("asks.md"))).kind == FS_FILE) return example;
        }
    }
    return S("");
}

/* Hidden entries do not count, so a repository that was only just made is empty. */
static bool has_content(Arena *arena, Str folder) {
    FsEntries entries;
    Error ignored;
    if (!fs_list(arena, folder, &entries, &ignored)) return false;
    for (size_t i = 0; i < entries.count; i++) {
        if (!str_starts(entries.items[i].name, S("."))) return true;
    }
    return false;
}

static bool serves_nothing(const Request *request, Str folder) {
    for (size_t i = 0; i < request->roots->count; i++) {
        if (has_content(request->arena, request->roots->items[i])) return false;
    }
    return !has_content(request->arena, folder);
}

static void put_words(JsonWriter *json, const char *words) {
    Str rest = str_from(words);
    for (Str word; words && str_next(&rest, ' ', &word);) json_put_str(json, NULL, word);
}

static void put_places(JsonWriter *json, const MenuStyle *style) {
    if (style->places) {
        put_words(json, style->places);
        return;
    }
    for (const CatalogFormat *const *format = CATALOG_FORMATS; *format; format++) {
        put_words(json, (*format)->folder);
        put_words(json, (*format)->places);
    }
}

static bool run_places(const Request *request, Reply *reply, Error *err) {
    Catalog catalog;
    const MenuStyle *style;
    if (!locate_catalog(request, &catalog, err)) return false;
    if (!menu_style_find(request->arena, request_text(request, "host"), &style, err)) return false;
    bool was_named = catalog.package || request_has(request, "package") || request_has(request, "mcp");
    Str example = find_example(request->arena);
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "folder", catalog.path);
    json_put_bool(&json, "empty", serves_nothing(request, catalog.path));
    json_open_array(&json, "places");
    if (!was_named) put_places(&json, style);
    json_close_array(&json);
    if (example.len) json_put_str(&json, "example", example);
    reply_close_json(&json);
    return true;
}

const Operation OPERATION_PLACES = {
    .name = "places",
    .summary = "Where guidance is looked for, and where the example is",
    .params = (const Param[]){PARAMS_CATALOG, {0}},
    .run = run_places,
};
