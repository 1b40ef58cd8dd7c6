/* Claude Code's commands: commands/NAME.md. The model may call them as it does skills, from the same list. */
#include "base/text/path.h"
#include "guidance/catalog/formats/claude_folders.h"
#include "guidance/catalog/formats/markdown.h"
#include "os/fs.h"

static bool recognises(Arena *arena, Str path) {
    return str_ends(path, S(".md")) && claude_folder_of(arena, path, "commands").len;
}

/* A folder with a SKILL.md is one command, and its other files are that command's own. */
static void read_command(Arena *arena, const Source *source, Catalog *catalog) {
    Str folder = path_parent(source->path);
    Str skill = path_join(arena, folder, S("SKILL.md"));
    bool is_folder = fs_info(skill).kind == FS_FILE;
    if (is_folder && !str_equal(skill, source->path)) return;
    Str path = is_folder ? folder : path_without_extension(source->path);
    Item *item = markdown_add_item(arena, source, S("command"), "argument-hint", catalog);
    claude_name_item(arena, source, "commands", path, path_name(path), item);
}

const CatalogFormat CATALOG_COMMAND = {.name = "command",
                                       .recognises = recognises,
                                       .reword = markdown_reword,
                                       .places = ".claude/commands",
                                       .read = read_command};
