/* An MCP server's tools: a tools/list result, the JSON-RPC reply that holds it, or the bare list. */
#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "guidance/catalog/catalog.h"

enum { NAME_LENGTH_MAX = 128 };

static bool recognises(Arena *arena, Str path) { return str_is(str_lower(arena, path_extension(path)), "json"); }

static const Json *result_of(const Json *root) { return json_get(root, "result") ? json_get(root, "result") : root; }

static const Json *tools_of(const Json *root) {
    return json_array(root) ? root : json_array(json_get(result_of(root), "tools"));
}

static bool is_valid_name(Str name) {
    for (size_t i = 0; i < name.len; i++) {
        if (!ascii_is_alnum(name.data[i]) && !str_among(str_slice(name, i, i + 1), "_ . -")) return false;
    }
    return name.len <= NAME_LENGTH_MAX;
}

/* On one line, as a host sends it, so that the way in which the file was saved costs no tokens. */
static void put_compact(Arena *arena, JsonWriter *json, const Json *value) {
    if (value->type == JSON_OBJECT) {
        json_open_object(json, NULL);
        JSON_EACH (key, value) {
            json_put_key(json, json_text(arena, key));
            put_compact(arena, json, key + 1);
        }
        json_close_object(json);
    } else if (value->type == JSON_ARRAY) {
        json_open_array(json, NULL);
        JSON_EACH (item, value) put_compact(arena, json, item);
        json_close_array(json);
    } else {
        json_put_source(json, NULL, json_source(value));
    }
}

static Str schema_of(Arena *arena, const Json *tool) {
    const Json *schema = json_get(tool, "inputSchema");
    Buf out = {0};
    if (schema) put_compact(arena, &(JsonWriter){.out = &out}, schema);
    return buf_finish(&out, arena);
}

static size_t line_of(const Source *source, const Json *value) {
    size_t line = 0;
    size_t column;
    if (source->path.len) text_position(source->text, (size_t)(value->start - source->text.data), &line, &column);
    return line;
}

static void read_tool(Arena *arena, const Source *source, const Json *tool, Item item, Catalog *catalog) {
    item.name = text_squeeze(arena, json_text(arena, json_get(tool, "name")));
    if (!item.name.len) {
        catalog_leave_out(arena, catalog, source->file, line_of(source, tool),
                          str_format(arena, "tool %zu has no name", item.place + 1));
        return;
    }
    if (!is_valid_name(item.name)) {
        catalog_warn(
            arena, catalog, source->file, line_of(source, tool),
            str_format(arena, "'%s' should be at most 128 letters, digits, '_', '.' and '-'", str_c(arena, item.name)));
    }
    item.description = str_trim(json_text(arena, json_get(tool, "description")));
    item.body = schema_of(arena, tool);
    vec_push(arena, &catalog->items, item);
}

static void read_tools(Arena *arena, const Source *source, Catalog *catalog) {
    const Json *root;
    Error err;
    if (!json_parse(arena, S("at "), source->text, &root, &err)) {
        catalog_leave_out(arena, catalog, source->file, 0,
                          str_format(arena, "it is not JSON, at line %s", err.message + strlen("at :")));
        return;
    }
    /* winnow's own listing of a live server says so, and holds what came before any failure. */
    const Json *live = json_get(root, "winnowListing");
    Str file = live ? json_text(arena, json_get(live, "command")) : source->file;
    Str failure = json_text(arena, json_get(json_get(root, "error"), "message"));
    const Json *tools = tools_of(root);
    if (failure.len || !tools) {
        catalog_leave_out(arena, catalog, file, 0,
                          failure.len ? failure : S("it is not a tools/list reply: it has no list of 'tools'"));
    }
    if (json_is(json_get(result_of(root), "nextCursor"), JSON_STRING)) {
        catalog_warn(arena, catalog, file, 0, S("it is one page of a longer list: --mcp reads every page"));
    }
    Source named = {.path = live ? S("") : source->path, .file = file, .text = source->text};
    Item item = {.kind = S("tool"), .file = file, .path = named.path};
    item.scope = live ? json_text(arena, json_get(live, "server")) : path_without_extension(path_name(file));
    JSON_EACH (tool, tools) {
        read_tool(arena, &named, tool, item, catalog);
        item.place++;
    }
}

static bool reword(Arena *arena, const Item *item, Str bytes, Str description, Str *out, Error *err) {
    const Json *root;
    if (!json_parse(arena, item->file, str_skip(bytes, str_starts(bytes, S("\uFEFF")) ? strlen("\uFEFF") : 0), &root,
                    err))
        return false;
    const Json *tools = tools_of(root);
    const Json *tool = json_first(tools);
    for (size_t i = 0; tool && i < item->place; i++) tool = json_next(tools, tool);
    const Json *name = json_get(tool, "name");
    if (!name || !str_equal(text_squeeze(arena, json_text(arena, name)), item->name)) {
        return error_set(err, ERROR_INPUT, "%.*s has changed since it was read", STR_ARG(item->file));
    }
    const Json *old = json_get(tool, "description");
    size_t from = (size_t)((old ? old->start : name->start + name->len) - bytes.data);
    Buf new = {0};
    if (!old) buf_format(&new, ", \"description\": ");
    json_add_quoted(&new, description);
    *out = str_splice(arena, bytes, from, from + (old ? old->len : 0), buf_finish(&new, arena));
    return true;
}

const CatalogFormat CATALOG_MCP_TOOLS = {.name = "mcp", .recognises = recognises, .reword = reword, .read = read_tools};
