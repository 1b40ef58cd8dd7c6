/* GitHub Copilot's instructions: copilot-instructions.md, which is always on, and NAME.instructions.md. */
#include "base/text/path.h"
#include "guidance/catalog/formats/markdown.h"

#define ALWAYS_ON "copilot-instructions.md"
#define ENDING ".instructions.md"

static bool recognises(Arena *arena, Str path) {
    (void)arena;
    Str name = path_name(path);
    /* A README.instructions.md is about instructions. */
    return str_is(name, ALWAYS_ON) ||
           (name.len > strlen(ENDING) && str_ends(name, S(ENDING)) && !str_is(name, "README" ENDING));
}

static Trigger trigger_of(const Item *item) {
    if (str_is(path_name(item->path), ALWAYS_ON)) return TRIGGER_ALWAYS;
    if (yaml_is_set(yaml_get(&item->fields, "applyTo"))) return TRIGGER_FILES;
    return item->description.len ? TRIGGER_MODEL : TRIGGER_MANUAL;
}

static void read_instructions(Arena *arena, const Source *source, Catalog *catalog) {
    Item *item = markdown_add_item(arena, source, S("instructions"), "applyTo", catalog);
    Str name = path_name(source->path);
    item->name = str_is(name, ALWAYS_ON) ? path_without_extension(name) : str_slice(name, 0, name.len - strlen(ENDING));
    item->scope = path_name(path_parent(source->file));
    item->trigger = trigger_of(item);
}

const CatalogFormat CATALOG_COPILOT = {.name = "copilot",
                                       .recognises = recognises,
                                       .reword = markdown_reword,
                                       .places = ".github/" ALWAYS_ON " .github/instructions",
                                       .read = read_instructions};
