#include "guidance/catalog/yaml.h"

#include <stdlib.h>
#include <yaml.h>

#include "base/buf.h"
#include "base/hash/map.h"
#include "base/limits.h"

enum { ESCAPE_LENGTH = 6, HEX = 16 };

typedef struct {
    Arena *arena;
    yaml_parser_t parser;
    yaml_event_t event;
    Str text;
    size_t first_line;
    Map anchors; /* to positions in `anchored` */
    VEC(Yaml) anchored;
    YamlFault *fault;
} Loader;

static bool fail(Loader *loader, size_t line, Str cause) {
    *loader->fault = (YamlFault){line, cause};
    return false;
}

static bool advance(Loader *loader) {
    const yaml_parser_t *parser = &loader->parser;
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(&loader->parser, &loader->event)) return true;
    size_t line = parser->problem_mark.line;
    for (size_t i = 0; i < MIN(parser->problem_offset, loader->text.len); i++) line += loader->text.data[i] == '\n';
    Str cause = str_from(parser->problem);
    /* An unclosed quote or bracket is noticed at the end of the text, but is mended where it opens. */
    if (parser->context && str_contains(cause, S("end of stream"))) {
        return fail(loader, loader->first_line + parser->context_mark.line, S("a quote is never closed"));
    }
    if (str_starts(cause, S("mapping values are not allowed"))) cause = S("a value that holds ': ' needs quotes");
    return fail(loader, loader->first_line + line, cause);
}

static YamlType bare_type(Str text) {
    if (!text.len || str_among(text, "~ null Null NULL")) return YAML_NULL;
    if (str_among(text, "true True TRUE false False FALSE")) return YAML_OTHER;
    char *end;
    (void)strtod(text.data, &end);
    return end == text.data + text.len && !ascii_is_alpha(text.data[0]) ? YAML_OTHER : YAML_TEXT;
}

static bool load_node(Loader *loader, size_t depth, Yaml *out);

static bool load_children(Loader *loader, size_t depth, Yaml *parent) {
    Map keys = {0};
    while (advance(loader)) {
        if (loader->event.type == YAML_SEQUENCE_END_EVENT || loader->event.type == YAML_MAPPING_END_EVENT) return true;
        Yaml key = {0};
        Yaml child;
        if (parent->type == YAML_MAP) {
            if (!load_node(loader, depth + 1, &key) || !advance(loader)) return false;
            if (key.text.len && !map_add(loader->arena, &keys, key.text, 0)) {
                return fail(loader, key.line, str_format(loader->arena, "'%.*s' is given twice", STR_ARG(key.text)));
            }
        }
        if (!load_node(loader, depth + 1, &child)) return false;
        child.key = key.text;
        vec_push(loader->arena, &parent->children, child);
    }
    return false;
}

/* An alias shares its anchor's children, so a small text cannot ask for much memory. */
static bool load_alias(Loader *loader, Yaml *out) {
    const MapEntry *entry = map_find(&loader->anchors, str_from((const char *)loader->event.data.alias.anchor));
    if (!entry) return fail(loader, out->line, S("a value that starts with '*' needs quotes"));
    *out = loader->anchored.items[entry->value];
    return true;
}

/* Loads the node that starts at the current event. */
static bool load_node(Loader *loader, size_t depth, Yaml *out) {
    Arena *arena = loader->arena;
    const yaml_event_t *event = &loader->event;
    *out = (Yaml){.line = loader->first_line + event->start_mark.line};
    if (depth > LIMIT_CONFIG_DEPTH) return fail(loader, out->line, S("it is nested too deeply"));
    if (event->type == YAML_ALIAS_EVENT) return load_alias(loader, out);
    const yaml_char_t *name;
    if (event->type == YAML_SCALAR_EVENT) {
        name = event->data.scalar.anchor;
        out->text = str_copy(arena, (Str){(const char *)event->data.scalar.value, event->data.scalar.length});
        out->type = event->data.scalar.plain_implicit ? bare_type(out->text) : YAML_TEXT;
    } else {
        out->type = event->type == YAML_MAPPING_START_EVENT ? YAML_MAP : YAML_LIST;
        name = out->type == YAML_MAP ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
    }
    Str anchor = str_copy(arena, str_from((const char *)name));
    if (out->type >= YAML_LIST && !load_children(loader, depth, out)) return false;
    if (anchor.len) {
        map_entry(arena, &loader->anchors, anchor, NULL)->value = loader->anchored.count;
        vec_push(arena, &loader->anchored, *out);
    }
    return true;
}

static bool load_document(Loader *loader, Yaml *out) {
    *out = (Yaml){0};
    while (advance(loader)) {
        if (loader->event.type == YAML_STREAM_END_EVENT) return true;
        if (loader->event.type != YAML_DOCUMENT_START_EVENT) continue;
        if (!advance(loader) || !load_node(loader, 0, out)) return false;
    }
    return false;
}

static bool parse(Arena *arena, Str text, size_t first_line, Yaml *out, YamlFault *fault) {
    Loader loader = {.arena = arena, .text = text, .first_line = first_line, .fault = fault};
    if (!yaml_parser_initialize(&loader.parser)) return fail(&loader, first_line, S("out of memory"));
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)(text.len ? text.data : ""), text.len);
    bool ok = load_document(&loader, out);
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    return ok;
}

static unsigned long escaped_unit(Arena *arena, Str text) {
    return str_starts(text, S("\\u")) ? strtoul(str_c(arena, str_slice(text, 2, ESCAPE_LENGTH)), NULL, HEX) : 0;
}

/* YAML 1.2 takes JSON's "\ud83d\ude00", which programs write for an emoji; libyaml knows only "\U0001f600". */
static Str join_surrogates(Arena *arena, Str text) {
    Buf out = {0};
    while (text.len) {
        unsigned long high = escaped_unit(arena, text) - 0xD800;
        unsigned long low = escaped_unit(arena, str_skip(text, ESCAPE_LENGTH)) - 0xDC00;
        size_t used = text.data[0] == '\\' ? 2 : 1;
        if (high < 0x400 && low < 0x400) {
            buf_format(&out, "\\U%08lx", 0x10000 + (high << 10) + low);
            used = 2 * (size_t)ESCAPE_LENGTH;
        } else {
            buf_add(&out, str_slice(text, 0, used));
        }
        text = str_skip(text, used);
    }
    return buf_finish(&out, arena);
}

bool yaml_read(Arena *arena, Str text, size_t first_line, Yaml *out, YamlFault *fault) {
    if (parse(arena, text, first_line, out, fault)) return true;
    return str_contains(fault->cause, S("Unicode character escape")) &&
           parse(arena, join_surrogates(arena, text), first_line, out, fault);
}

const Yaml *yaml_get(const Yaml *map, const char *key) {
    for (size_t i = 0; map && map->type == YAML_MAP && i < map->children.count; i++) {
        if (str_is(map->children.items[i].key, key)) return &map->children.items[i];
    }
    return NULL;
}
