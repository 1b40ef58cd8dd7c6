/* The tables and keys of TOML. */
#include "base/toml.h"

#include "code/schemas/keys.h"

SheetReader read_toml;

/* The grammar takes quadratic time over text that is no TOML. */
enum { TOML_BYTES_MAX = 64 * 1024 };

/* Counts lines through offsets that never fall. */
typedef struct {
    Str text;
    size_t offset;
    uint32_t line;
} LineCounter;

static uint32_t line_at(LineCounter *counter, size_t offset) {
    counter->line += (uint32_t)str_count(str_slice(counter->text, counter->offset, offset), '\n');
    counter->offset = MAX(counter->offset, offset);
    return counter->line;
}

/* The line of "NAME:LINE:COLUMN: cause", where NAME is empty. */
static uint32_t line_of_error(const Error *err) {
    Str rest = str_skip(str_from(err->message), strlen(":"));
    int64_t line = 1;
    str_to_int(str_slice(rest, 0, str_find_char(rest, ':')), &line);
    return (uint32_t)line;
}

static ConfigKey key_for(const TomlEntry *entry, uint32_t line) {
    size_t dot = str_find_last(entry->name, '.');
    ConfigKey key = {entry->name, .line = line};
    if (dot != STR_NONE)
        key = (ConfigKey){str_skip(entry->name, dot + 1), str_slice(entry->name, 0, dot), .line = line};
    key.end_line = line + (uint32_t)str_count(entry->source, '\n');
    return key;
}

void read_toml(Sheet *sheet) {
    if (sheet->text.len > TOML_BYTES_MAX) return;
    Toml toml = {0};
    Error err;
    if (!toml_parse(sheet->arena, S(""), sheet->text, &toml, &err)) sheet_complain(sheet, line_of_error(&err));
    Config config = {.sheet = sheet};
    LineCounter counter = {sheet->text, 0, 1};
    uint32_t table = 0;
    for (size_t i = 0; i < toml.count; i++) {
        const TomlEntry *entry = &toml.items[i];
        ConfigKey key = key_for(entry, line_at(&counter, entry->start));
        if (entry->kind != TOML_HEADER) key.parent = table;
        uint32_t number = config_add(&config, key);
        if (entry->kind == TOML_HEADER) table = number;
    }
    config_finish(&config);
}
