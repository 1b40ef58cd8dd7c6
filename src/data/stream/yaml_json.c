#include "data/stream/yaml_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <yaml.h>

#include "base/hash/hash.h"
#include "base/hash/int_map.h"
#include "base/hash/map.h"
#include "base/json/json_writer.h"
#include "data/read/spelling.h"
#include "data/stream/stream.h"

enum { FLUSH_BYTES = 64 << 10, HEX_DIGITS_MAX = 16, OCTAL = 8, HEX = 16 };

typedef struct {
    Str json;
    size_t height; /* how deeply it nests */
} Anchored;

typedef struct {
    Stream stream;
    yaml_parser_t parser;
    yaml_event_t event;
    bool failed_to_read;
    uint64_t given; /* bytes, to the parser */
    uint64_t given_at_last_event;
    Spool *out;
    Buf json;       /* not yet in `out` */
    size_t holders; /* open nodes whose text in `json` is still needed */
    size_t deepest;
    Arena arena; /* for one document */
    Map anchors; /* to positions in `anchored` */
    VEC(Anchored) anchored;
    Error *err;
} Converter;

static bool fail_at(const Converter *converter, ErrorKind kind, yaml_mark_t mark, const char *cause) {
    return error_set(converter->err, kind, "%.*s:%zu:%zu: %s", STR_ARG(converter->stream.path), mark.line + 1,
                     mark.column + 1, cause);
}

static bool fail(const Converter *converter, ErrorKind kind, const char *cause) {
    return fail_at(converter, kind, converter->event.start_mark, cause);
}

static bool fill(Converter *converter, size_t size) {
    if (converter->given - converter->given_at_last_event > LIMIT_RECORD_BYTES)
        return fail_at(converter, ERROR_LIMIT, converter->parser.mark, "a value over the limit of 64 MiB");
    return stream_left(&converter->stream) || stream_fill(&converter->stream, size, converter->err);
}

static int give_text(void *context, unsigned char *into, size_t size, size_t *given) {
    Converter *converter = context;
    Stream *stream = &converter->stream;
    converter->failed_to_read = !fill(converter, size);
    *given = MIN(size, stream_left(stream));
    memcpy(into, stream->text.data + stream->at, *given);
    stream->at += *given;
    converter->given += *given;
    return !converter->failed_to_read;
}

static bool advance(Converter *converter) {
    const yaml_parser_t *parser = &converter->parser;
    yaml_event_delete(&converter->event);
    converter->given_at_last_event = converter->given;
    if (yaml_parser_parse(&converter->parser, &converter->event)) return true;
    if (converter->failed_to_read) return false;
    const char *cause = parser->problem ? parser->problem : "out of memory";
    if (parser->error != YAML_READER_ERROR) return fail_at(converter, ERROR_INPUT, parser->problem_mark, cause);
    size_t at = (size_t)(parser->problem_offset - MIN(parser->problem_offset, converter->stream.dropped));
    return stream_error(&converter->stream, at, cause, converter->err);
}

static bool flush(Converter *converter) {
    bool ok = spool_add(converter->out, buf_str(&converter->json), converter->err);
    converter->json.len = 0;
    return ok;
}

/* Call it whenever `json` has grown. */
static bool settle(Converter *converter) {
    if (converter->out->size + converter->json.len > converter->out->limit)
        return spool_refuse_bomb(converter->stream.path, converter->err);
    if (converter->json.len + converter->arena.total > LIMIT_SHARED_TEXT_BYTES)
        return fail(converter, ERROR_LIMIT, "its anchors hold more than the limit of 256 MiB");
    return converter->holders || converter->json.len < FLUSH_BYTES || flush(converter);
}

static bool add_based_integer(Buf *out, Str text) {
    bool is_hex = str_starts(text, S("0x"));
    Str digits = str_skip(text, 2);
    if ((!is_hex && !str_starts(text, S("0o"))) || !digits.len || digits.len > HEX_DIGITS_MAX) return false;
    if (strspn(digits.data, is_hex ? "0123456789abcdefABCDEF" : "01234567") != digits.len) return false;
    buf_format(out, "%" PRIu64, (uint64_t)strtoull(digits.data, NULL, is_hex ? HEX : OCTAL));
    return true;
}

/* `text` is followed by a NUL. Codes such as 007 and 52e1034 are not taken for numbers. */
static bool add_number(Buf *out, Str text) {
    if (add_based_integer(out, text)) return true;
    size_t start = out->len;
    if (text.data[0] == '-') buf_add_char(out, '-');
    if (text.data[0] == '-' || text.data[0] == '+') text = str_skip(text, 1);
    size_t whole_digits = strspn(text.data, "0123456789");
    bool has_point = text.data[whole_digits] == '.';
    bool has_fraction = has_point && ascii_is_digit(text.data[whole_digits + 1]);
    bool is_bare_power = ascii_lower(text.data[whole_digits]) == 'e' && ascii_is_digit(text.data[whole_digits + 1]);
    if (!whole_digits) buf_add_char(out, '0');
    buf_add(out, str_slice(text, 0, whole_digits + has_point));
    if (has_point && !has_fraction) buf_add_char(out, '0');
    buf_add(out, str_skip(text, whole_digits + has_point));
    if ((whole_digits || has_fraction) && !is_bare_power && spelling_is_literal(str_skip(buf_str(out), start)))
        return true;
    out->len = start;
    return false;
}

static Str scalar_text(const yaml_event_t *event) {
    return (Str){(const char *)event->data.scalar.value, event->data.scalar.length};
}

static bool may_be_typed(const yaml_event_t *event) {
    Str tag = str_from((const char *)event->data.scalar.tag);
    if (!tag.len) return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return str_among(tag, YAML_INT_TAG " " YAML_FLOAT_TAG " " YAML_BOOL_TAG " " YAML_NULL_TAG);
}

/* False when it is text. */
static bool add_typed(Buf *out, Str text) {
    if (!text.len || str_among(text, "~ null Null NULL")) {
        buf_add(out, S("null"));
    } else if (str_among(text, "true True TRUE")) {
        buf_add(out, S("true"));
    } else if (str_among(text, "false False FALSE")) {
        buf_add(out, S("false"));
    } else {
        return add_number(out, text);
    }
    return true;
}

static void add_scalar(Buf *out, const yaml_event_t *event) {
    if (!may_be_typed(event) || !add_typed(out, scalar_text(event))) json_add_quoted(out, scalar_text(event));
}

static bool reach_depth(Converter *converter, size_t depth) {
    converter->deepest = MAX(converter->deepest, depth);
    return depth < LIMIT_JSON_DEPTH || fail(converter, ERROR_LIMIT, "nested more than 512 levels deep");
}

static bool add_alias(Converter *converter, size_t depth) {
    const MapEntry *entry = map_find(&converter->anchors, str_from((const char *)converter->event.data.alias.anchor));
    if (!entry)
        return fail(converter, ERROR_INPUT, "this alias has no anchor before it; text that starts with * needs quotes");
    Anchored anchored = converter->anchored.items[entry->value];
    buf_add(&converter->json, anchored.json);
    return reach_depth(converter, depth + anchored.height);
}

static bool add_node(Converter *converter, size_t depth);

/* The JSON of the node that starts at the current event, in `arena` and not in the output. */
static bool take_node(Converter *converter, Arena *arena, size_t depth, Str *out) {
    size_t start = converter->json.len;
    converter->holders++;
    bool ok = add_node(converter, depth);
    converter->holders--;
    *out = str_copy(arena, str_skip(buf_str(&converter->json), start));
    converter->json.len = start;
    return ok;
}

static bool add_sequence(Converter *converter, size_t depth) {
    buf_add_char(&converter->json, '[');
    for (size_t count = 0; advance(converter); count++) {
        if (converter->event.type == YAML_SEQUENCE_END_EVENT) {
            buf_add_char(&converter->json, ']');
            return true;
        }
        if (count) buf_add_char(&converter->json, ',');
        if (!add_node(converter, depth + 1)) return false;
    }
    return false;
}

typedef struct {
    Arena arena;
    IntMap keys;
    size_t count;
    Str merged; /* the JSON after "<<" */
} Mapping;

/* The mapping's own keys win, and then the first mapping that is merged. */
static bool add_merged(Converter *converter, Mapping *mapping, const Json *merged) {
    if (merged->type == JSON_ARRAY) {
        JSON_EACH (item, merged) {
            if (!add_merged(converter, mapping, item)) return false;
        }
        return true;
    }
    if (merged->type != JSON_OBJECT) return fail(converter, ERROR_INPUT, "<< takes a mapping, or a list of them");
    JSON_EACH (key, merged) {
        if (!int_map_add(&mapping->arena, &mapping->keys, hash64(json_source(key)))) continue;
        if (mapping->count++) buf_add_char(&converter->json, ',');
        buf_add(&converter->json, json_source(key));
        buf_add_char(&converter->json, ':');
        buf_add(&converter->json, json_source(key + 1));
    }
    return true;
}

/* A key of any type becomes a string. */
static bool add_key(Converter *converter, Mapping *mapping, size_t depth) {
    const yaml_event_t *event = &converter->event;
    bool is_plain_scalar = event->type == YAML_SCALAR_EVENT && !event->data.scalar.anchor;
    Str key = is_plain_scalar ? scalar_text(event) : S("");
    if (!is_plain_scalar && !take_node(converter, &mapping->arena, depth, &key)) return false;
    if (mapping->count++) buf_add_char(&converter->json, ',');
    size_t start = converter->json.len;
    if (!is_plain_scalar && str_starts(key, S("\""))) {
        buf_add(&converter->json, key);
    } else {
        json_add_quoted(&converter->json, key);
    }
    int_map_add(&mapping->arena, &mapping->keys, hash64(str_skip(buf_str(&converter->json), start)));
    buf_add_char(&converter->json, ':');
    return true;
}

static bool add_members(Converter *converter, Mapping *mapping, size_t depth) {
    const yaml_event_t *event = &converter->event;
    while (advance(converter)) {
        if (event->type == YAML_MAPPING_END_EVENT) return true;
        bool is_merge = event->type == YAML_SCALAR_EVENT && may_be_typed(event) && str_is(scalar_text(event), "<<");
        if (is_merge && mapping->merged.len) return fail(converter, ERROR_INPUT, "<< is given twice; give it a list");
        bool ok = is_merge ? advance(converter) && take_node(converter, &mapping->arena, depth, &mapping->merged)
                           : add_key(converter, mapping, depth) && advance(converter) && add_node(converter, depth);
        if (!ok) return false;
    }
    return false;
}

static bool add_mapping(Converter *converter, size_t depth) {
    Mapping mapping = {0};
    const Json *merged;
    buf_add_char(&converter->json, '{');
    bool ok = add_members(converter, &mapping, depth + 1);
    if (ok && mapping.merged.len) {
        ok = json_parse(&mapping.arena, converter->stream.path, mapping.merged, &merged, converter->err) &&
             add_merged(converter, &mapping, merged);
    }
    buf_add_char(&converter->json, '}');
    arena_free(&mapping.arena);
    return ok;
}

static bool add_value(Converter *converter, size_t depth) {
    switch (converter->event.type) {
    case YAML_ALIAS_EVENT: return add_alias(converter, depth);
    case YAML_SEQUENCE_START_EVENT: return add_sequence(converter, depth);
    case YAML_MAPPING_START_EVENT: return add_mapping(converter, depth);
    default: add_scalar(&converter->json, &converter->event); return true;
    }
}

static const yaml_char_t *anchor_of(const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT: return event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT: return event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT: return event->data.mapping_start.anchor;
    default: return NULL;
    }
}

static bool add_anchored(Converter *converter, size_t depth) {
    Arena *arena = &converter->arena;
    Str name = str_copy(arena, str_from((const char *)anchor_of(&converter->event)));
    size_t start = converter->json.len;
    size_t deepest_outside = converter->deepest;
    converter->deepest = depth;
    converter->holders++;
    if (!add_value(converter, depth)) return false;
    converter->holders--;
    Anchored anchored = {str_copy(arena, str_skip(buf_str(&converter->json), start)), converter->deepest - depth};
    converter->deepest = MAX(converter->deepest, deepest_outside);
    map_entry(arena, &converter->anchors, name, NULL)->value = converter->anchored.count;
    vec_push(arena, &converter->anchored, anchored);
    return true;
}

/* Adds the node that starts at the current event. */
static bool add_node(Converter *converter, size_t depth) {
    if (!reach_depth(converter, depth)) return false;
    bool ok = anchor_of(&converter->event) ? add_anchored(converter, depth) : add_value(converter, depth);
    return ok && settle(converter);
}

static bool add_documents(Converter *converter, size_t *documents) {
    const yaml_event_t *event = &converter->event;
    while (advance(converter)) {
        if (event->type == YAML_STREAM_END_EVENT) return flush(converter);
        if (event->type != YAML_DOCUMENT_START_EVENT) continue;
        if (!advance(converter)) return false;
        if (event->type == YAML_SCALAR_EVENT && !event->data.scalar.length) continue;
        if (!add_node(converter, 0)) return false;
        buf_add_char(&converter->json, '\n');
        ++*documents;
        arena_free(&converter->arena);
        converter->anchors = (Map){0};
        memset(&converter->anchored, 0, sizeof converter->anchored);
    }
    return false;
}

bool yaml_to_json(Input input, Spool *out, size_t *documents, Error *err) {
    Converter converter = {.out = out, .err = err};
    if (!yaml_parser_initialize(&converter.parser)) memory_checked(NULL);
    yaml_parser_set_input(&converter.parser, give_text, &converter);
    yaml_parser_set_encoding(&converter.parser, YAML_UTF8_ENCODING);
    bool ok = stream_open(&converter.stream, input, err) && add_documents(&converter, documents);
    yaml_event_delete(&converter.event);
    yaml_parser_delete(&converter.parser);
    stream_close(&converter.stream);
    buf_free(&converter.json);
    arena_free(&converter.arena);
    return ok;
}
