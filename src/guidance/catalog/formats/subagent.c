/* Claude Code's subagents: agents/NAME.md. The model hands work to one by its description. */
#include "base/text/path.h"
#include "base/text/text.h"
#include "guidance/catalog/formats/claude_folders.h"
#include "guidance/catalog/formats/markdown.h"

static bool recognises(Arena *arena, Str path) {
    if (str_equal_caseless(path_name(path), S("README.md"))) return false;
    return str_ends(path, S(".md")) && claude_folder_of(arena, path, "agents").len;
}

static void read_subagent(Arena *arena, const Source *source, Catalog *catalog) {
    Item *item = markdown_add_item(arena, source, S("subagent"), "description", catalog);
    Str name = text_squeeze(arena, yaml_text(yaml_get(&item->fields, "name")));
    if (!name.len) name = path_without_extension(path_name(source->path));
    claude_name_item(arena, source, "agents", source->path, name, item);
    /* Only in a plugin do its folders count. */
    if (!item->scope.len) item->name = name;
}

const CatalogFormat CATALOG_SUBAGENT = {.name = "subagent",
                                        .recognises = recognises,
                                        .reword = markdown_reword,
                                        .places = ".claude/agents",
                                        .read = read_subagent};
