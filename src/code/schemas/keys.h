/* Gathers the keys of a config file, and keeps as many of its outer levels as a file of settings would have. What has
 * more than that at its top is data, and gets no entries. */
#ifndef CODE_SCHEMAS_KEYS_H
#define CODE_SCHEMAS_KEYS_H

#include "code/schemas/sheet.h"

enum { CONFIG_BYTES_MAX = 256 * 1024, CONFIG_KEYS_MAX = 1000, CONFIG_LEVELS_MAX = 8 };

typedef struct {
    Str name;
    Str owner;       /* the rest of a dotted name */
    uint32_t parent; /* the number of the key that holds it, or 0 */
    uint32_t line;
    uint32_t end_line;
    uint32_t level; /* from 0; config_add sets it */
} ConfigKey;

typedef struct {
    Sheet *sheet;
    VEC(ConfigKey) keys;
} Config;

/* Returns the key's number, from 1. */
uint32_t config_add(Config *config, ConfigKey key);
/* Makes a key reach to `line`. Does nothing for 0. */
void config_extend(Config *config, uint32_t key, uint32_t line);
/* Writes the entries. A key then reaches as far as any inside it. */
void config_finish(Config *config);

#endif
