#include "data/encodings/table/inline.h"

#include "data/read/members.h"
#include "data/read/spelling.h"

enum { COMMA = 1, BAR = 2, SEMICOLON = 4, BRACKET = 8, COLON = 16, PATH = 32, BACKSLASH = 64 };

/* A tab is escaped, so it counts as a backslash. */
static const uint8_t MARKS[256] = {
    [','] = COMMA,   ['|'] = BAR,   [';'] = SEMICOLON, ['['] = BRACKET, [']'] = BRACKET, ['{'] = BRACKET,
    ['}'] = BRACKET, [':'] = COLON, ['.'] = PATH,      ['='] = PATH,    ['@'] = PATH,    ['\\'] = BACKSLASH,
};

enum {
    ENDS_ITEM = COMMA | BRACKET,
    ENDS_KEY = ENDS_ITEM | COLON,
    ENDS_NAME = ENDS_KEY | BAR | SEMICOLON | PATH,
};

static inline unsigned marks_in(Str text) {
    unsigned marks = 0;
    for (size_t i = 0; i < text.len; i++) marks |= MARKS[(uint8_t)text.data[i]];
    return marks;
}

/* Wider than JSON's numbers: 007, +1 and .5 are strings that a reader would not take for strings. */
static bool looks_numeric(Str text) {
    size_t digits = 0;
    size_t points = 0;
    for (size_t i = text.len && (text.data[0] == '+' || text.data[0] == '-'); i < text.len; i++) {
        if (!ascii_is_digit(text.data[i]) && text.data[i] != '.') return false;
        digits += text.data[i] != '.';
        points += text.data[i] == '.';
    }
    return digits && points < 2;
}

bool inline_looks_typed(const Json *string) {
    return looks_numeric(spelling_body(string)) || spelling_is_literal(spelling_body(string));
}

static inline bool has_plain_edges(Str text) {
    if (!text.len || text.data[text.len - 1] == ' ') return false;
    char first = text.data[0];
    return first != ' ' && first != '[' && first != '{' && first != '=' && first != '\\' && !str_starts(text, S("# "));
}

/* Quotes inside a bare string stand for themselves. False, with nothing added, if it has any other escape. */
static bool add_unescaped(Buf *out, Str text) {
    size_t start = out->len;
    for (size_t at; (at = str_find_char(text, '\\')) != STR_NONE; text = str_skip(text, at + 1)) {
        if (text.data[at + 1] != '"') {
            out->len = start;
            return false;
        }
        buf_add(out, str_slice(text, 0, at));
    }
    buf_add(out, text);
    return true;
}

static void add_string(Buf *out, const Json *string, unsigned ends, bool is_text) {
    Str text = spelling_body(string);
    unsigned marks = marks_in(text);
    bool is_plain = !(marks & ends) && has_plain_edges(text) && (is_text || !inline_looks_typed(string));
    if (is_plain && !(marks & BACKSLASH)) {
        buf_add(out, text);
    } else if (!is_plain || !add_unescaped(out, text)) {
        buf_add(out, json_source(string));
    }
}

static void add_value(Buf *out, const Json *value, unsigned ends, bool is_text) {
    if (value->type == JSON_STRING) {
        add_string(out, value, ends, is_text);
        return;
    }
    if (value->type < JSON_ARRAY) {
        buf_add(out, json_source(value));
        return;
    }
    buf_add_char(out, has_keys(value) ? '{' : '[');
    MEMBER_EACH (member, value) {
        if (member.index) buf_add_char(out, ',');
        if (member.key) {
            add_string(out, member.key, ENDS_KEY | BACKSLASH, true);
            buf_add_char(out, ':');
        }
        add_value(out, member.value, ENDS_ITEM, false);
    }
    buf_add_char(out, has_keys(value) ? '}' : ']');
}

void inline_add_value(Buf *out, const Json *value, Slot slot) {
    add_value(out, value, MARKS[(uint8_t)slot.delimiter], slot.is_text);
}

void inline_add_name(Buf *out, const Json *key) { add_string(out, key, ENDS_NAME | BACKSLASH, true); }

static bool read_quoted(Decoder *decoder, Buf *out) {
    Str rest = str_skip(decoder->text, decoder->at);
    for (size_t i = 1; i < rest.len && rest.data[i] != '\n'; i += rest.data[i] == '\\' ? 2 : 1) {
        if (rest.data[i] != '"') continue;
        buf_add(out, str_slice(rest, 0, i + 1));
        decoder->at += i + 1;
        return true;
    }
    return decoder_fail(decoder, "this quote is never closed");
}

static bool read_key(Decoder *decoder, const char *stops, Buf *out) {
    if (decoder_peek(decoder) == '"') return read_quoted(decoder, out);
    Str text = decoder_take_until(decoder, stops);
    spelling_add_string(out, text);
    return text.len || decoder_fail(decoder, "expected a key");
}

static bool read_value(Decoder *decoder, const char *stops, bool is_text, size_t depth, Buf *out);

static bool read_container(Decoder *decoder, char closer, size_t depth, Buf *out) {
    if (depth > LIMIT_JSON_DEPTH) return decoder_fail(decoder, "nested too deeply");
    buf_add_char(out, decoder->text.data[decoder->at++]);
    for (size_t count = 0; !decoder_accept(decoder, closer); count++) {
        if (count && !decoder_accept(decoder, ',')) return decoder_fail(decoder, "expected ',' or a closing bracket");
        if (count) buf_add_char(out, ',');
        if (closer == '}') {
            if (!read_key(decoder, ":,[]{}", out)) return false;
            if (!decoder_accept(decoder, ':')) return decoder_fail(decoder, "expected ':' after the key");
            buf_add_char(out, ':');
        }
        size_t before = out->len;
        if (!read_value(decoder, ",]}", false, depth, out)) return false;
        if (out->len == before) return decoder_fail(decoder, "expected a value");
    }
    buf_add_char(out, closer);
    return true;
}

static bool read_value(Decoder *decoder, const char *stops, bool is_text, size_t depth, Buf *out) {
    char first = decoder_peek(decoder);
    if (first == '"') return read_quoted(decoder, out);
    if (first == '[' || first == '{') return read_container(decoder, first == '[' ? ']' : '}', depth + 1, out);
    Str text = decoder_take_until(decoder, stops);
    if (!text.len || (!is_text && spelling_is_literal(text))) {
        buf_add(out, text);
    } else {
        spelling_add_string(out, text);
    }
    return true;
}

bool inline_read_value(Decoder *decoder, Slot slot, Buf *out) {
    return read_value(decoder, (const char[]){slot.delimiter, 0}, slot.is_text, 0, out);
}

bool inline_read_name(Decoder *decoder, Buf *out) { return read_key(decoder, ":,[]{}\t|;.=@", out); }
