#include "data/read/spelling.h"

#include <stdlib.h>

#include "base/text/utf8.h"

enum { ESCAPE_LEN = 6, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

static const char ESCAPE_LETTERS[] = "\"\\bfnrt";
static const char ESCAPE_VALUES[] = "\"\\\b\f\n\r\t";

/* True for the first byte of every character that needs an escape, and for a few others. */
static inline bool may_need_escape(uint8_t byte) {
    static const bool ABOVE_CONTROLS[256] = {['"'] = true, ['\\'] = true, [0x7F] = true, [0xC2] = true, [0xE2] = true};
    return byte < ' ' || ABOVE_CONTROLS[byte];
}

size_t spelling_plain_length(Str text) {
    size_t len = 0;
    while (len < text.len && !may_need_escape((uint8_t)text.data[len])) len++;
    return len;
}

static void add_character(Buf *out, uint32_t c) {
    const char *known = c && c < 0x80 ? strchr(ESCAPE_VALUES, (int)c) : NULL;
    if (known) {
        buf_add_char(out, '\\');
        buf_add_char(out, ESCAPE_LETTERS[known - ESCAPE_VALUES]);
    } else if (c < ' ' || (c >= 0x7F && c < 0xA0) || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR ||
               (c >= 0xD800 && c <= 0xDFFF)) {
        buf_format(out, "\\u%04x", (unsigned)c);
    } else {
        utf8_add(out, c);
    }
}

static uint32_t escaped_unit(Str text) {
    char digits[5] = {0};
    memcpy(digits, text.data + 2, 4);
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* Reads the valid escape at the start of `text`, and returns its length. */
static size_t read_escape(Str text, uint32_t *c) {
    if (text.data[1] != 'u') {
        const char *letter = strchr(ESCAPE_LETTERS, text.data[1]);
        *c = (uint8_t)(letter ? ESCAPE_VALUES[letter - ESCAPE_LETTERS] : text.data[1]);
        return 2;
    }
    *c = escaped_unit(text);
    Str rest = str_skip(text, ESCAPE_LEN);
    uint32_t low = (*c & 0xFC00) == 0xD800 && str_starts(rest, S("\\u")) ? escaped_unit(rest) : 0;
    if ((low & 0xFC00) != 0xDC00) return ESCAPE_LEN;
    *c = 0x10000 + ((*c & 0x3FF) << 10) + (low & 0x3FF);
    return 2 * ESCAPE_LEN;
}

static void add_string(Buf *out, Str text, bool has_escapes) {
    buf_add_char(out, '"');
    for (size_t plain; (plain = spelling_plain_length(text)) < text.len;) {
        uint32_t c = UTF8_REPLACEMENT;
        buf_add(out, str_slice(text, 0, plain));
        text = str_skip(text, plain);
        size_t len = has_escapes && text.data[0] == '\\' ? read_escape(text, &c) : utf8_decode(text, 0, &c);
        add_character(out, c);
        text = str_skip(text, MAX(len, 1));
    }
    buf_add(out, text);
    buf_add_char(out, '"');
}

void spelling_add_string(Buf *out, Str text) { add_string(out, text, false); }

/* Quotes and control characters can be in a JSON string only after a backslash. */
static bool may_need_respelling(Str text) {
    for (const char *byte = "\\\x7F\xC2\xE2"; *byte; byte++) {
        if (str_find_char(text, *byte) != STR_NONE) return true;
    }
    return false;
}

void spelling_normalize(Arena *arena, Str text, JsonTape *tape) {
    if (!may_need_respelling(text)) return;
    Buf spelled = {0};
    for (size_t i = 0; i < tape->count; i++) {
        Json *node = &tape->nodes[i];
        if (node->type != JSON_STRING || spelling_plain_length(spelling_body(node)) == node->len - 2U) continue;
        Str body = spelling_body(node);
        spelled.len = 0;
        add_string(&spelled, body, true);
        if (str_equal(str_slice(buf_str(&spelled), 1, spelled.len - 1), body)) continue;
        node->start = str_copy(arena, buf_str(&spelled)).data;
        node->len = (uint32_t)spelled.len;
    }
    buf_free(&spelled);
}

void spelling_add_value(Buf *out, const Json *value) {
    if (value->type < JSON_ARRAY) {
        buf_add(out, json_source(value));
        return;
    }
    buf_add_char(out, has_keys(value) ? '{' : '[');
    MEMBER_EACH (member, value) {
        spelling_add_key(out, member);
        spelling_add_value(out, member.value);
    }
    buf_add_char(out, has_keys(value) ? '}' : ']');
}

bool spelling_equal(const Json *a, const Json *b) {
    for (const Json *end = a + a->span; a < end; a++, b++) {
        if (a->type != b->type || a->span != b->span) return false;
        if (a->type < JSON_ARRAY && !str_equal(json_source(a), json_source(b))) return false;
    }
    return true;
}

static bool take_digits(Str text, size_t *at) {
    size_t start = *at;
    while (*at < text.len && ascii_is_digit(text.data[*at])) ++*at;
    return *at > start;
}

static bool take(Str text, size_t *at, char one, char other) {
    bool found = *at < text.len && (text.data[*at] == one || text.data[*at] == other);
    *at += found;
    return found;
}

bool spelling_is_literal(Str text) {
    size_t at = 0;
    take(text, &at, '-', '-');
    if (!take(text, &at, '0', '0') && !take_digits(text, &at)) {
        return str_equal(text, S("null")) || str_equal(text, S("true")) || str_equal(text, S("false"));
    }
    if (take(text, &at, '.', '.') && !take_digits(text, &at)) return false;
    if (!take(text, &at, 'e', 'E')) return at == text.len;
    take(text, &at, '+', '-');
    return take_digits(text, &at) && at == text.len;
}

bool spelling_has_lone_surrogate(const Json *string) {
    Str rest = spelling_body(string);
    for (size_t at; (at = str_find_char(rest, '\\')) != STR_NONE; rest = str_skip(rest, at + 2)) {
        if (str_starts(str_skip(rest, at), S("\\ud"))) return true;
    }
    return false;
}
