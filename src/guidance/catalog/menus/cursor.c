/* What Cursor leaves to the model, by its documentation: the program itself has not been run. */
#include "guidance/catalog/menu.h"

void menu_by_trigger(Arena *arena, Catalog *catalog) {
    (void)arena;
    for (size_t i = 0; i < catalog->items.count; i++) {
        Item *item = &catalog->items.items[i];
        if (!item_is_listed(item)) continue;
        if (item->trigger == TRIGGER_FILES) menu_unlist(item, S("it has 'globs', so it applies by file pattern"));
        if (yaml_is_true(yaml_get(&item->fields, "disable-model-invocation"))) {
            menu_unlist(item, S("it has 'disable-model-invocation'"));
        }
    }
}
