/* The keys of YAML. libyaml stops at a syntax error, so it is started again at the next key of the top level. */
#include <yaml.h>

#include "base/limits.h"
#include "code/schemas/keys.h"

SheetReader read_yaml;

enum { RESTARTS_MAX = 20 };

/* A mapping or a list that is open. */
typedef struct {
    bool is_mapping;
    bool is_in_brackets;
    bool awaits_value;
    uint32_t holder; /* the key whose value it is or lies in */
    uint32_t key;    /* the last of its own; in a list, the holder */
} Collection;

typedef struct {
    Config config;
    uint32_t first_line; /* where the parser started */
    Collection open[LIMIT_CONFIG_DEPTH];
    size_t depth;
} YamlReader;

static uint32_t line_of(const YamlReader *reader, yaml_mark_t mark) { return reader->first_line + (uint32_t)mark.line; }

/* A block of text ends at the start of the line after it, past any blank ones. */
static uint32_t last_line_of(const YamlReader *reader, const yaml_event_t *event) {
    const Sheet *sheet = reader->config.sheet;
    uint32_t first = line_of(reader, event->start_mark);
    uint32_t last = line_of(reader, event->end_mark);
    if (last > first && event->end_mark.column == 0) last--;
    while (last > first && last <= sheet->line_count && !sheet->lines[last].len) last--;
    return last;
}

/* Takes a scalar, an alias or the start of a collection as the next key or value of the innermost collection. */
static void place(YamlReader *reader, const yaml_event_t *event) {
    if (!reader->depth) return;
    Collection *around = &reader->open[reader->depth - 1];
    bool is_key = around->is_mapping && !around->awaits_value;
    around->awaits_value = is_key;
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    /* A list at the top is data. */
    if (is_key && reader->open[0].is_mapping) {
        Str name = S("");
        if (is_scalar) name = (Str){(const char *)event->data.scalar.value, event->data.scalar.length};
        if (str_is(name, "<<")) name = S("");
        ConfigKey key = {str_copy(reader->config.sheet->arena, name), .parent = around->holder,
                         .line = line_of(reader, event->start_mark)};
        around->key = config_add(&reader->config, key);
    }
    if (is_scalar || event->type == YAML_ALIAS_EVENT)
        config_extend(&reader->config, around->key, last_line_of(reader, event));
}

/* False when it is nested too deeply. */
static bool open_collection(YamlReader *reader, const yaml_event_t *event) {
    if (reader->depth == LIMIT_CONFIG_DEPTH) return false;
    place(reader, event);
    Collection collection = {.is_mapping = event->type == YAML_MAPPING_START_EVENT};
    if (collection.is_mapping) {
        collection.is_in_brackets = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    } else {
        collection.is_in_brackets = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    }
    if (reader->depth) collection.holder = collection.key = reader->open[reader->depth - 1].key;
    reader->open[reader->depth++] = collection;
    return true;
}

static bool take_event(YamlReader *reader, const yaml_event_t *event) {
    yaml_event_type_t type = event->type;
    if (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT) return open_collection(reader, event);
    if (type == YAML_SCALAR_EVENT || type == YAML_ALIAS_EVENT) place(reader, event);
    if ((type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) && reader->depth) {
        const Collection *closed = &reader->open[--reader->depth];
        if (closed->is_in_brackets) config_extend(&reader->config, closed->holder, line_of(reader, event->start_mark));
    }
    return true;
}

/* Returns the line of what it could not follow, or 0 after reading to the end. */
static uint32_t read_from(YamlReader *reader, Str text) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) return reader->first_line;
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.len);
    reader->depth = 0;
    uint32_t reached = reader->first_line;
    bool is_sound = true;
    for (bool is_done = false; is_sound && !is_done;) {
        yaml_event_t event;
        is_sound = yaml_parser_parse(&parser, &event);
        if (!is_sound) break;
        reached = line_of(reader, event.start_mark);
        is_sound = take_event(reader, &event);
        is_done = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return is_sound ? 0 : reached;
}

/* 0 when there is none. */
static uint32_t next_top_key(const Sheet *sheet, uint32_t after) {
    for (uint32_t number = after + 1; number <= sheet->line_count; number++) {
        Str line = sheet->lines[number];
        if (line.len && line.data[-1] == '\n' && ascii_is_alpha(line.data[0])) return number;
    }
    return 0;
}

void read_yaml(Sheet *sheet) {
    if (sheet->text.len > CONFIG_BYTES_MAX) return;
    /* A template, as in a Helm chart, is not YAML yet. */
    bool is_template = str_contains(sheet->text, S("{{")) || str_contains(sheet->text, S("<%"));
    YamlReader reader = {.config.sheet = sheet, .first_line = 1};
    Str rest = sheet->text;
    for (size_t restarts = 0; restarts <= RESTARTS_MAX; restarts++) {
        uint32_t stop = read_from(&reader, rest);
        if (!stop) break;
        if (!is_template) sheet_complain(sheet, stop);
        reader.first_line = next_top_key(sheet, stop);
        if (!reader.first_line) break;
        rest = str_skip(sheet->text, (size_t)(sheet->lines[reader.first_line].data - sheet->text.data));
    }
    config_finish(&reader.config);
}
