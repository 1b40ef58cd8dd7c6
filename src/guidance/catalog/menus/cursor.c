/* What Cursor leaves to the model, by its documentation: the program itself has not been run. */
#include "guidance/catalog/menu.h"

static void arrange(Arena *arena, Catalog *catalog, size_t context_window) {
    (void)arena, (void)context_window;
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!item_is_listed(item)) continue;
        if (item->trigger == TRIGGER_FILES) menu_unlist(item, S("it has 'globs', so it applies by file pattern"));
        if (yaml_is_true(yaml_get(&item->fields, "disable-model-invocation"))) {
            menu_unlist(item, S("it has 'disable-model-invocation'"));
        }
    }
}

const MenuStyle MENU_CURSOR = {
    .name = "cursor",
    .title = "Cursor",
    .kinds = "skill rule tool",
    .places = ".cursor/rules .cursor/skills .agents/skills .claude/skills .codex/skills",
    .note = "This follows Cursor's documentation, which gives no budget and no layout. It is not checked against "
            "Cursor itself.",
    .arrange = arrange,
};
