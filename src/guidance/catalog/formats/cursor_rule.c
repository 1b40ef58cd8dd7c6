/* Cursor's rules: NAME.mdc. */
#include "base/text/path.h"
#include "guidance/catalog/formats/markdown.h"

static bool recognises(Arena *arena, Str path) {
    (void)arena;
    return str_equal_caseless(path_extension(path), S("mdc"));
}

static Trigger trigger_of(const Item *item) {
    if (yaml_is_true(yaml_get(&item->fields, "alwaysApply"))) return TRIGGER_ALWAYS;
    if (yaml_is_set(yaml_get(&item->fields, "globs"))) return TRIGGER_FILES;
    return item->description.len ? TRIGGER_MODEL : TRIGGER_MANUAL;
}

static void read_rule(Arena *arena, const Source *source, Catalog *catalog) {
    Item *item = markdown_add_item(arena, source, S("rule"), "globs description", catalog);
    item->name = path_without_extension(path_name(source->path));
    item->scope = path_name(path_parent(source->file));
    item->trigger = trigger_of(item);
    if (!str_is(path_extension(source->path), "mdc"))
        catalog_warn(arena, catalog, source->file, 0, S("Cursor documents the ending .mdc, in small letters"));
}

const CatalogFormat CATALOG_CURSOR_RULE = {.name = "cursor-rule",
                                           .recognises = recognises,
                                           .reword = markdown_reword,
                                           .places = ".cursor/rules",
                                           .read = read_rule};
