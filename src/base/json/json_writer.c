#include "base/json/json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text/utf8.h"

static void add_escape(Buf *out, uint32_t c) {
    static const char VALUES[] = "\"\\\b\f\n\r\t";
    static const char LETTERS[] = "\"\\bfnrt";
    const char *known = c && c < 0x80 ? strchr(VALUES, (int)c) : NULL;
    if (known) {
        buf_format(out, "\\%c", LETTERS[known - VALUES]);
    } else {
        buf_format(out, "\\u%04x", (unsigned)c);
    }
}

void json_add_quoted(Buf *out, Str text) {
    size_t plain = 0;
    buf_add_char(out, '"');
    for (size_t at = 0; at < text.len;) {
        uint32_t c = (uint8_t)text.data[at];
        size_t len = c < 0x80 ? 1 : utf8_decode(text, at, &c);
        if (len && c >= ' ' && c != '"' && c != '\\' && (c < 0x7F || c >= 0xA0)) {
            at += len;
            continue;
        }
        buf_add(out, str_slice(text, plain, at));
        add_escape(out, len ? c : UTF8_REPLACEMENT);
        at += MAX(len, 1);
        plain = at;
    }
    buf_add(out, str_skip(text, plain));
    buf_add_char(out, '"');
}

static void break_line(JsonWriter *json) {
    if (json->indent) buf_format(json->out, "\n%*s", (int)(json->indent * json->depth), "");
}

static void separate(JsonWriter *json) {
    if (json->has_sibling && json->depth) buf_add_char(json->out, ',');
    if (json->depth) break_line(json);
}

void json_put_key(JsonWriter *json, Str key) {
    separate(json);
    json_add_quoted(json->out, key);
    buf_add(json->out, json->indent ? S(": ") : S(":"));
    json->has_key = true;
}

static void begin_value(JsonWriter *json, const char *key) {
    if (key) json_put_key(json, str_from(key));
    if (!json->has_key) separate(json);
    json->has_key = false;
    json->has_sibling = true;
}

static void open_container(JsonWriter *json, const char *key, char bracket) {
    begin_value(json, key);
    buf_add_char(json->out, bracket);
    json->depth++;
    json->has_sibling = false;
}

static void close_container(JsonWriter *json, char bracket) {
    json->depth--;
    if (json->has_sibling) break_line(json);
    buf_add_char(json->out, bracket);
    json->has_sibling = true;
}

void json_open_object(JsonWriter *json, const char *key) { open_container(json, key, '{'); }

void json_close_object(JsonWriter *json) { close_container(json, '}'); }

void json_open_array(JsonWriter *json, const char *key) { open_container(json, key, '['); }

void json_close_array(JsonWriter *json) { close_container(json, ']'); }

void json_put_source(JsonWriter *json, const char *key, Str source) {
    begin_value(json, key);
    buf_add(json->out, source);
}

void json_put_str(JsonWriter *json, const char *key, Str value) {
    begin_value(json, key);
    json_add_quoted(json->out, value);
}

void json_put_c(JsonWriter *json, const char *key, const char *value) {
    if (value) {
        json_put_str(json, key, str_from(value));
    } else {
        json_put_null(json, key);
    }
}

void json_put_strs(JsonWriter *json, const char *key, const StrList *values) {
    json_open_array(json, key);
    for (size_t i = 0; i < values->count; i++) json_put_str(json, NULL, values->items[i]);
    json_close_array(json);
}

void json_put_int(JsonWriter *json, const char *key, int64_t value) {
    begin_value(json, key);
    buf_format(json->out, "%" PRId64, value);
}

void json_put_size(JsonWriter *json, const char *key, size_t value) {
    begin_value(json, key);
    buf_format(json->out, "%zu", value);
}

void json_put_real(JsonWriter *json, const char *key, double value) {
    enum { DIGITS_ALWAYS_SAFE = 15, DIGITS_ALWAYS_ENOUGH = 17 };
    if (!isfinite(value)) {
        json_put_null(json, key);
        return;
    }
    begin_value(json, key);
    size_t start = json->out->len;
    for (int digits = DIGITS_ALWAYS_SAFE; digits <= DIGITS_ALWAYS_ENOUGH; digits++) {
        json->out->len = start;
        buf_format(json->out, "%.*g", digits, value); /* leaves a NUL after the text */
        if (strtod(json->out->data + start, NULL) == value) break;
    }
    if (!strpbrk(json->out->data + start, ".e")) buf_add(json->out, S(".0"));
}

void json_put_bool(JsonWriter *json, const char *key, bool value) {
    json_put_source(json, key, value ? S("true") : S("false"));
}

void json_put_null(JsonWriter *json, const char *key) { json_put_source(json, key, S("null")); }
