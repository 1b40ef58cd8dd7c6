#include "code/schemas/keys.h"

uint32_t config_add(Config *config, ConfigKey key) {
    if (key.parent) key.level = config->keys.items[key.parent - 1].level + 1;
    key.end_line = MAX(key.end_line, key.line);
    vec_push(config->sheet->arena, &config->keys, key);
    return (uint32_t)config->keys.count;
}

void config_extend(Config *config, uint32_t key, uint32_t line) {
    if (key) config->keys.items[key - 1].end_line = MAX(config->keys.items[key - 1].end_line, line);
}

static uint32_t levels_that_fit(const Config *config) {
    size_t counts[CONFIG_LEVELS_MAX] = {0};
    for (size_t i = 0; i < config->keys.count; i++) {
        if (config->keys.items[i].level < CONFIG_LEVELS_MAX) counts[config->keys.items[i].level]++;
    }
    size_t total = 0;
    for (uint32_t level = 0; level < CONFIG_LEVELS_MAX; level++) {
        total += counts[level];
        if (total > CONFIG_KEYS_MAX) return level;
    }
    return CONFIG_LEVELS_MAX;
}

void config_finish(Config *config) {
    const ConfigKey *keys = config->keys.items;
    for (size_t i = config->keys.count; i-- > 0;) config_extend(config, keys[i].parent, keys[i].end_line);
    uint32_t levels = levels_that_fit(config);
    uint32_t *entries = ARENA_NEW(config->sheet->arena, uint32_t, config->keys.count + 1);
    for (size_t i = 0; i < config->keys.count; i++) {
        const ConfigKey *key = &keys[i];
        uint32_t parent = entries[key->parent];
        if (key->level >= levels || (key->parent && !parent)) continue;
        entries[i + 1] =
            sheet_add(config->sheet, (Entry){SYMBOL_KEY, key->name, key->line, parent, .owner = key->owner});
        sheet_extend(config->sheet, entries[i + 1], key->end_line);
    }
}
