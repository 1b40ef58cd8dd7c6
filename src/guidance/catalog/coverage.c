#include "guidance/catalog/coverage.h"

#include "tokens/count.h"

size_t item_menu_tokens(const Item *item) {
    return item->line.len ? tokens_count(tokenizer_o200k(), item->line) + 1 : 0;
}

size_t item_body_tokens(const Item *item) { return tokens_count(tokenizer_o200k(), item->body); }

Coverage coverage_of(const Catalog *catalog) {
    Coverage coverage = {0};
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        coverage.concrete += item_is_concrete(item);
        coverage.with_materials += item->materials > 0;
        coverage.with_example += item->has_example;
        coverage.with_skeleton += item->has_skeleton;
        coverage.invisible += !item->description.len && item->trigger == TRIGGER_MODEL;
        coverage.fits[item->fit]++;
        coverage.menu_tokens += item_menu_tokens(item);
        if (item->trigger == TRIGGER_ALWAYS) coverage.always_tokens += item_body_tokens(item);
    }
    return coverage;
}
