#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "guidance/catalog/catalog_files.h"
#include "guidance/catalog/collate.h"
#include "guidance/catalog/formats/ghost.h"
#include "os/fs.h"
#include "os/text_file.h"

/* ghost inlines a file from elsewhere in the repository only when it is small. */
enum { BUNDLED_BYTES_MAX = 4 << 20, REFERENCED_BYTES_MAX = 8 << 10 };

#define MENU_INSTRUCTION                                                                                               \
    "Weigh each item against the task. Fetch all that fit in a single `ghost pull <id> [<id>…]`, however many they " \
    "are, or run a bare `ghost pull` if none does. Sharing a topic with the task does not make an item fit."
#define NO_GUIDANCE_HEADING "## If no guidance applies"
#define NO_GUIDANCE_POLICY "Use your own judgement where a choice is easy to undo, and ask first where it is not."
#define DIVIDER "\n---\n\n"

static int compare_names(const void *a, const void *b) { return collate(*(const Str *)a, *(const Str *)b); }

/* The glossary's kinds, then the others by name, then "" for the items that have none. */
static StrList kinds_in_order(Arena *arena, const Catalog *catalog) {
    StrList kinds = {0};
    for (size_t i = 0; i < catalog->kinds.count; i++) {
        if (!str_list_has(&kinds, catalog->kinds.items[i].name)) vec_push(arena, &kinds, catalog->kinds.items[i].name);
    }
    size_t declared = kinds.count;
    for (size_t i = 0; i < catalog->items.count; i++) {
        Str kind = catalog->items.items[i].kind;
        if (kind.len && !str_list_has(&kinds, kind)) vec_push(arena, &kinds, kind);
    }
    vec_push(arena, &kinds, S(""));
    sort_items(kinds.items + declared, kinds.count - 1 - declared, sizeof(Str), compare_names);
    return kinds;
}

Str ghost_render_entry(Arena *arena, const Item *item) {
    return str_format(arena, "- `%.*s`%s%.*s", STR_ARG(item->id), item->description.len ? "\n  - Applies when: " : "",
                      STR_ARG(item->description));
}

Str ghost_render_menu(Arena *arena, const Catalog *catalog, Str ask, bool is_shuffled) {
    Buf out = {0};
    buf_format(&out, "# Guidance for this task\n\nTask: %.*s\n\n## Available guidance\n\n" MENU_INSTRUCTION "\n",
               STR_ARG(str_trim(ask)));
    if (is_shuffled) {
        buf_add_char(&out, '\n');
        for (size_t i = 0; i < catalog->items.count; i++)
            buf_format(&out, "%.*s\n", STR_ARG(catalog->items.items[i].line));
        return buf_finish(&out, arena);
    }
    StrList kinds = kinds_in_order(arena, catalog);
    for (size_t k = 0; k < kinds.count; k++) {
        Str heading = kinds.items[k].len ? kinds.items[k] : S("Other guidance");
        size_t listed = 0;
        for (size_t i = 0; i < catalog->items.count; i++) {
            const Item *item = &catalog->items.items[i];
            if (!str_equal(item->kind, kinds.items[k])) continue;
            if (!listed++) buf_format(&out, "\n### %.*s\n\n", STR_ARG(heading));
            buf_format(&out, "%.*s\n", STR_ARG(item->line));
        }
    }
    return buf_finish(&out, arena);
}

/* A pull is written twice at once: as the Markdown that an agent reads, and as JSON. */
typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Buf text;
    JsonWriter json;
} Writer;

static void add_fenced(Buf *out, Str info, Str content) {
    size_t marks = FENCE_MARKS_MIN;
    for (size_t i = 0, run = 0; i < content.len; i++) {
        run = content.data[i] == '`' ? run + 1 : 0;
        marks = MAX(marks, run + 1);
    }
    buf_add_char(out, '\n');
    for (size_t i = 0; i < marks; i++) buf_add_char(out, '`');
    buf_format(out, "%.*s\n%.*s\n", STR_ARG(info), STR_ARG(str_trim_end(content)));
    for (size_t i = 0; i < marks; i++) buf_add_char(out, '`');
    buf_add_char(out, '\n');
}

static Str repository_root(Arena *arena, Str package) { return catalog_project_root(arena, path_parent(package)); }

/* NULL when the material was read; else why it is only named. */
static const char *read_material(const Writer *writer, Str locator, Str *content) {
    Arena *arena = writer->arena;
    Error err;
    Str root;
    Str path;
    if (str_find_char(locator, ':') < str_find_char(locator, '/')) return "not a local file";
    if (!fs_resolve(arena, repository_root(arena, writer->catalog->path), &root, &err)) return "no repository";
    bool bundled = str_starts(locator, S("materials/"));
    Str named = path_join(arena, bundled ? writer->catalog->path : root, locator);
    if (!fs_resolve(arena, named, &path, &err)) return "no such file";
    if (!path_is_within(path, root)) return "it lies outside the repository";
    bundled = path_is_within(named, path_join(arena, writer->catalog->path, S("materials")));
    if (text_file_read(arena, path, bundled ? BUNDLED_BYTES_MAX : REFERENCED_BYTES_MAX, content, &err)) return NULL;
    return err.kind == ERROR_LIMIT ? "too large to inline" : "not a readable text file";
}

static void write_material(Writer *writer, const Yaml *material) {
    Str locator = ghost_locator(material);
    Str note = yaml_text(yaml_get(material, "note"));
    Str content;
    const char *reason = read_material(writer, locator, &content);
    json_open_object(&writer->json, NULL);
    json_put_str(&writer->json, "locator", locator);
    buf_format(&writer->text, "\n- %.*s%s%.*s", STR_ARG(locator), note.len ? ": " : "", STR_ARG(note));
    if (note.len) json_put_str(&writer->json, "note", note);
    if (reason) {
        json_put_bool(&writer->json, "omitted", true);
        json_put_c(&writer->json, "reason", reason);
        buf_format(&writer->text, " (%s)\n", reason);
    } else {
        json_put_str(&writer->json, "inlined", content);
        buf_add_char(&writer->text, '\n');
        add_fenced(&writer->text, path_extension(locator), content);
    }
    json_close_object(&writer->json);
}

static void write_node(Writer *writer, const char *key, const Item *item) {
    const GhostPackage *package = writer->catalog->state;
    const GhostFile *file = &package->files.items[map_get(&package->positions, item->file, 0)];
    const Yaml *materials = yaml_get(&file->fields, "materials");
    Str prose = ghost_body(writer->arena, item->body).prose;
    buf_format(&writer->text, "%s# `%.*s`\n", writer->text.len ? DIVIDER : "", STR_ARG(item->id));
    if (item->description.len) buf_format(&writer->text, "\nApplies when: %.*s\n", STR_ARG(item->description));
    if (prose.len) buf_format(&writer->text, "\n%.*s\n", STR_ARG(prose));
    json_open_object(&writer->json, key);
    json_put_str(&writer->json, "id", item->id);
    if (item->kind.len) json_put_str(&writer->json, "kind", item->kind);
    if (item->description.len) json_put_str(&writer->json, "for", item->description);
    if (item->materials) {
        buf_add_c(&writer->text, "\nMaterials:\n");
        json_open_array(&writer->json, "materials");
        for (size_t i = 0; i < item->materials; i++) write_material(writer, &materials->children.items[i]);
        json_close_array(&writer->json);
    }
    json_put_str(&writer->json, "body", prose);
    json_close_object(&writer->json);
}

static void write_cover(Writer *writer) {
    const Item *cover = &writer->catalog->cover;
    json_open_object(&writer->json, "cover");
    json_put_c(&writer->json, "state", cover->id.len ? "resolved" : "absent");
    if (cover->id.len) {
        json_put_str(&writer->json, "id", cover->id);
        write_node(writer, "node", cover);
    }
    json_close_object(&writer->json);
    if (str_contains(cover->body, S(NO_GUIDANCE_HEADING))) return;
    buf_format(&writer->text, "%s" NO_GUIDANCE_HEADING "\n\n" NO_GUIDANCE_POLICY "\n", writer->text.len ? DIVIDER : "");
    json_put_c(&writer->json, "fallback", NO_GUIDANCE_POLICY);
}

static void write_skeletons(Writer *writer, const Item *item) {
    GhostBody body = ghost_body(writer->arena, item->body);
    for (size_t i = 0; i < body.skeletons.count; i++) {
        const Fence *fence = &body.skeletons.items[i];
        if (!i) buf_format(&writer->text, DIVIDER "# Skeleton of `%.*s`: start from this\n", STR_ARG(item->id));
        add_fenced(&writer->text, fence->info, fence->content);
        json_open_object(&writer->json, NULL);
        json_put_str(&writer->json, "nodeId", item->id);
        if (fence->info.len) json_put_str(&writer->json, "info", fence->info);
        json_put_str(&writer->json, "content", fence->content);
        json_close_object(&writer->json);
    }
}

bool ghost_render_pull(Arena *arena, const Catalog *catalog, const Item *item, Pull *out, Error *err) {
    Buf details = {0};
    Writer writer = {.arena = arena, .catalog = catalog, .json = {.out = &details}};
    bool is_cover = item == &catalog->cover;
    Str id = item->id;
    json_open_object(&writer.json, NULL);
    json_put_c(&writer.json, "kind", "pull");
    json_put_strs(&writer.json, "requested", &(StrList){.items = &id, .count = 1});
    json_put_strs(&writer.json, "ids", &(StrList){.items = &id, .count = !is_cover});
    write_cover(&writer);
    json_open_array(&writer.json, "nodes");
    if (!is_cover) write_node(&writer, NULL, item);
    json_close_array(&writer.json);
    json_open_array(&writer.json, "skeletons");
    if (catalog->cover.id.len) write_skeletons(&writer, &catalog->cover);
    if (!is_cover) write_skeletons(&writer, item);
    json_close_array(&writer.json);
    json_close_object(&writer.json);
    out->text = buf_finish(&writer.text, arena);
    return json_parse(arena, S("pull"), buf_finish(&details, arena), &out->details, err);
}
