#include "base/json/json.h"

#include <stdlib.h>

#include "base/text/text.h"
#include "base/text/utf8.h"
#include "base/text/word.h"

enum { FIRST_NODES = 64, SPAN_MASK = 0x1FFFFFFF };

static const char TOO_DEEP[] = "nested more than 512 levels deep";

typedef struct {
    Str text;
    size_t at;
    JsonTape *tape;
    const char *problem;
} Parser;

void json_tape_grow(JsonTape *tape) {
    tape->room = MAX(2 * tape->room, FIRST_NODES);
    tape->nodes = memory_resize(tape->nodes, tape->room, sizeof *tape->nodes);
}

void json_tape_close(JsonTape *tape, size_t position) {
    tape->nodes[position].span = (uint32_t)(tape->count - position) & SPAN_MASK;
}

static bool fail(Parser *parser, const char *problem) {
    parser->problem = parser->at < parser->text.len ? problem : "the text ends too early";
    return false;
}

static char peek(const Parser *parser) {
    return (char)(parser->at < parser->text.len ? parser->text.data[parser->at] : 0);
}

static bool accept(Parser *parser, char c) {
    if (peek(parser) != c) return false;
    parser->at++;
    return true;
}

static inline void skip_space(Parser *parser) {
    const char *data = parser->text.data;
    size_t at = parser->at;
    while (at < parser->text.len && (uint8_t)data[at] <= ' ' &&
           (data[at] == ' ' || data[at] == '\n' || data[at] == '\t' || data[at] == '\r')) {
        at++;
    }
    parser->at = at;
}

static bool hex4(Str text, size_t at, uint32_t *out) {
    if (at + 4 > text.len) return false;
    *out = 0;
    for (size_t i = at; i < at + 4; i++) {
        char c = ascii_lower(text.data[i]);
        if (!ascii_is_digit(c) && (c < 'a' || c > 'f')) return false;
        *out = *out << 4 | (uint32_t)(ascii_is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    return true;
}

static const char ESCAPE_LETTERS[] = "\"\\/bfnrt";
static const char ESCAPE_VALUES[] = "\"\\/\b\f\n\r\t";

static bool scan_escape(Parser *parser) {
    uint32_t unit;
    char letter = peek(parser);
    if (letter == 'u') {
        if (!hex4(parser->text, parser->at + 1, &unit)) return fail(parser, "\\u needs four hex digits");
        parser->at += 4;
    } else if (!letter || !strchr(ESCAPE_LETTERS, letter)) {
        return fail(parser, "unknown escape in a string");
    }
    parser->at++;
    return true;
}

/* Passes printable ASCII other than quotes and backslashes, eight bytes at a time. It may stop early. */
static size_t skip_plain(Str text, size_t at) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (; text.len - at >= sizeof(uint64_t); at += sizeof(uint64_t)) {
        uint64_t word = word_at(text.data + at);
        uint64_t stops = word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
        if (stops & ones << 7) return at + (size_t)__builtin_ctzll(stops & ones << 7) / 8;
    }
    return at;
}

static bool scan_string(Parser *parser) {
    parser->at++;
    for (;;) {
        parser->at = skip_plain(parser->text, parser->at);
        uint32_t c = (uint8_t)peek(parser);
        if (c < ' ') return fail(parser, "a control character or line break inside a string");
        size_t len = c < 0x80 ? 1 : utf8_decode(parser->text, parser->at, &c);
        if (!len) return fail(parser, "invalid UTF-8");
        parser->at += len;
        if (c == '"') return true;
        if (c == '\\' && !scan_escape(parser)) return false;
    }
}

static bool scan_digits(Parser *parser) {
    if (!ascii_is_digit(peek(parser))) return fail(parser, "expected a digit");
    while (ascii_is_digit(peek(parser))) parser->at++;
    return true;
}

static bool scan_number(Parser *parser) {
    accept(parser, '-');
    if (accept(parser, '0')) {
        if (ascii_is_digit(peek(parser))) return fail(parser, "a number cannot have a leading zero");
    } else if (!scan_digits(parser)) {
        return false;
    }
    if (accept(parser, '.') && !scan_digits(parser)) return false;
    if (!accept(parser, 'e') && !accept(parser, 'E')) return true;
    if (!accept(parser, '+')) accept(parser, '-');
    return scan_digits(parser);
}

/* Adds the likely cause, for what people often write that JSON does not allow. */
static bool fail_for_value(Parser *parser) {
    static const struct {
        const char *start;
        const char *problem;
    } SLIPS[] = {
        {"NaN", "expected a value; JSON has no NaN"},
        {"Infinity", "expected a value; JSON has no Infinity"},
        {"/", "expected a value; JSON has no comments"},
        {"#", "expected a value; JSON has no comments"},
        {"'", "expected a value; JSON strings take double quotes"},
        {"```", "expected a value; remove the Markdown fence"},
    };
    for (size_t i = 0; i < COUNT_OF(SLIPS); i++) {
        if (str_starts(str_skip(parser->text, parser->at), str_from(SLIPS[i].start)))
            return fail(parser, SLIPS[i].problem);
    }
    if (peek(parser) == ']' && str_ends(str_trim(str_slice(parser->text, 0, parser->at)), S(",")))
        return fail(parser, "expected a value; JSON allows no trailing comma");
    return fail(parser, "expected a value");
}

static bool scan_word(Parser *parser, Str word) {
    if (!str_starts(str_skip(parser->text, parser->at), word)) return fail(parser, "expected a value");
    parser->at += word.len;
    return true;
}

static bool parse_value(Parser *parser, size_t depth);

static bool parse_key(Parser *parser, size_t depth) {
    skip_space(parser);
    if (peek(parser) == '}') return fail(parser, "expected a key in double quotes; JSON allows no trailing comma");
    if (peek(parser) != '"') return fail(parser, "expected a key in double quotes");
    if (!parse_value(parser, depth)) return false;
    return accept(parser, ':') || fail(parser, "expected ':' after the key");
}

static bool parse_children(Parser *parser, char closer, size_t depth) {
    if (depth > LIMIT_JSON_DEPTH) return fail(parser, TOO_DEEP);
    parser->at++;
    skip_space(parser);
    if (accept(parser, closer)) return true;
    do {
        if (closer == '}' && !parse_key(parser, depth)) return false;
        if (!parse_value(parser, depth)) return false;
    } while (accept(parser, ','));
    return accept(parser, closer) || fail(parser, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
}

static bool scan_value(Parser *parser, size_t depth, JsonType *type) {
    char first = peek(parser);
    switch (first) {
    case '{': *type = JSON_OBJECT; return parse_children(parser, '}', depth + 1);
    case '[': *type = JSON_ARRAY; return parse_children(parser, ']', depth + 1);
    case '"': *type = JSON_STRING; return scan_string(parser);
    case 't': *type = JSON_TRUE; return scan_word(parser, S("true"));
    case 'f': *type = JSON_FALSE; return scan_word(parser, S("false"));
    case 'n': *type = JSON_NULL; return scan_word(parser, S("null"));
    default:
        *type = JSON_NUMBER;
        return first == '-' || ascii_is_digit(first) ? scan_number(parser) : fail_for_value(parser);
    }
}

static bool parse_value(Parser *parser, size_t depth) {
    skip_space(parser);
    JsonTape *tape = parser->tape;
    size_t index = json_tape_add(tape, JSON_NULL, S(""));
    size_t start = parser->at;
    JsonType type;
    if (!scan_value(parser, depth, &type)) return false;
    tape->nodes[index] = (Json){.start = parser->text.data + start,
                                .len = (uint32_t)(parser->at - start),
                                .span = (uint32_t)(tape->count - index) & SPAN_MASK,
                                .type = type & 7U};
    skip_space(parser);
    return true;
}

const char *json_scan(JsonTape *tape, Str text, size_t *at) {
    Parser parser = {.text = text, .at = *at, .tape = tape};
    parse_value(&parser, 0);
    *at = parser.at;
    return parser.problem;
}

bool json_parse(Arena *arena, Str name, Str text, const Json **out, Error *err) {
    if (text.len > LIMIT_JSON_BYTES) {
        return error_set(err, ERROR_LIMIT, "%.*s: JSON over %d bytes cannot be read whole", STR_ARG(name),
                         LIMIT_JSON_BYTES);
    }
    JsonTape tape = {0};
    size_t at = 0;
    const char *problem = json_scan(&tape, text, &at);
    if (!problem && at < text.len) problem = "more text after the value";
    if (!problem) *out = memcpy(ARENA_NEW(arena, Json, tape.count), tape.nodes, tape.count * sizeof *tape.nodes);
    free(tape.nodes);
    if (!problem) return true;
    size_t line;
    size_t column;
    text_position(text, at, &line, &column);
    ErrorKind kind = problem == TOO_DEEP ? ERROR_LIMIT : ERROR_INPUT;
    return error_set(err, kind, "%.*s:%zu:%zu: %s", STR_ARG(name), line, column, problem);
}

size_t json_count(const Json *parent) {
    size_t count = 0;
    JSON_EACH (child, parent) count++;
    return count;
}

const Json *json_get(const Json *object, const char *key) {
    if (!json_is(object, JSON_OBJECT)) return NULL;
    Arena scratch = {0};
    const Json *found = NULL;
    JSON_EACH (member, object) {
        if (str_is(json_text(&scratch, member), key)) found = member + 1;
    }
    arena_free(&scratch);
    return found;
}

/* Appends the \u escape at the start of `text`, with its low surrogate if it has one. Returns the bytes used. */
static size_t add_unicode_escape(Buf *out, Str text) {
    uint32_t unit = 0;
    uint32_t low = 0;
    hex4(text, 2, &unit);
    bool pair = (unit & 0xFC00) == 0xD800 && str_starts(str_skip(text, 6), S("\\u")) && hex4(text, 8, &low) &&
                (low & 0xFC00) == 0xDC00;
    utf8_add(out, pair ? 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF) : unit);
    return pair ? 12 : 6;
}

Str json_text(Arena *arena, const Json *value) {
    if (!json_is(value, JSON_STRING)) return S("");
    Str rest = str_slice(json_source(value), 1, value->len - 1);
    if (str_find_char(rest, '\\') == STR_NONE) return rest;
    Buf out = {0};
    for (size_t at; (at = str_find_char(rest, '\\')) != STR_NONE;) {
        buf_add(&out, str_slice(rest, 0, at));
        rest = str_skip(rest, at);
        const char *letter = strchr(ESCAPE_LETTERS, rest.data[1]);
        if (letter) buf_add_char(&out, ESCAPE_VALUES[letter - ESCAPE_LETTERS]);
        rest = str_skip(rest, letter ? 2 : add_unicode_escape(&out, rest));
    }
    buf_add(&out, rest);
    return buf_finish(&out, arena);
}

bool json_integer(const Json *value, int64_t *out) {
    return json_is(value, JSON_NUMBER) && str_to_int(json_source(value), out);
}

size_t json_get_size(const Json *object, const char *key, size_t fallback) {
    int64_t count;
    return json_integer(json_get(object, key), &count) && count >= 0 ? (size_t)count : fallback;
}

bool json_real(const Json *value, double *out) {
    if (!json_is(value, JSON_NUMBER)) return false;
    Arena scratch = {0};
    *out = strtod(str_c(&scratch, json_source(value)), NULL);
    arena_free(&scratch);
    return true;
}
