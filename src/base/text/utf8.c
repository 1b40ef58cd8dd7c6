#include "base/text/utf8.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/text/word.h"

size_t utf8_decode(Str text, size_t at, uint32_t *codepoint) {
    if (at >= text.len) return 0;
    utf8proc_int32_t value;
    utf8proc_ssize_t len =
        utf8proc_iterate((const uint8_t *)text.data + at, (utf8proc_ssize_t)MIN(text.len - at, 4), &value);
    if (len <= 0) return 0;
    *codepoint = (uint32_t)value;
    return (size_t)len;
}

void utf8_add(Buf *out, uint32_t codepoint) {
    if (codepoint > 0x10FFFF || !utf8proc_codepoint_valid((int32_t)codepoint)) codepoint = UTF8_REPLACEMENT;
    uint8_t *at = (uint8_t *)buf_reserve(out, 4);
    out->len += (size_t)utf8proc_encode_char((int32_t)codepoint, at);
}

enum { ASCII_STEP = 32 };

static inline bool is_ascii_step(const char *bytes) {
    return !((word_at(bytes) | word_at(bytes + 8) | word_at(bytes + 16) | word_at(bytes + 24)) &
             UINT64_C(0x8080808080808080));
}

size_t utf8_valid_length(Str text) {
    size_t at = 0;
    while (at < text.len) {
        if (text.len - at >= ASCII_STEP && is_ascii_step(text.data + at)) {
            at += ASCII_STEP;
            continue;
        }
        for (size_t end = MIN(at + ASCII_STEP, text.len); at < end;) {
            uint32_t codepoint;
            size_t len = (uint8_t)text.data[at] < 0x80 ? 1 : utf8_decode(text, at, &codepoint);
            if (!len) return at;
            at += len;
        }
    }
    return at;
}

bool utf8_is_ascii(Str text) {
    size_t at = 0;
    while (text.len - at >= ASCII_STEP && is_ascii_step(text.data + at)) at += ASCII_STEP;
    while (at < text.len && (uint8_t)text.data[at] < 0x80) at++;
    return at == text.len;
}

Str utf8_truncate(Str text, size_t limit) {
    if (text.len <= limit) return text;
    while (limit && utf8_is_continuation(text.data[limit])) limit--;
    return str_slice(text, 0, limit);
}

size_t utf8_count(Str text) {
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++) count += !utf8_is_continuation(text.data[i]);
    return count;
}

Str utf8_without_half_character(Str start) {
    size_t valid = utf8_valid_length(start);
    return start.len - valid < sizeof(uint32_t) ? str_slice(start, 0, valid) : start;
}

Str utf8_in_form(Arena *arena, Str text, Utf8Form form) {
    uint8_t *bytes = NULL;
    utf8proc_option_t options = UTF8PROC_STABLE | (form == UTF8_COMPOSED ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE);
    utf8proc_ssize_t len = utf8proc_map((const uint8_t *)text.data, (utf8proc_ssize_t)text.len, &bytes, options);
    if (len >= 0) text = str_copy(arena, (Str){(const char *)bytes, (size_t)len});
    free(bytes);
    return text;
}
