#include "base/text/text.h"

#include "base/text/utf8.h"

/* How far to look for a NUL: the same as git. */
enum { SNIFF_BYTES = 8000 };

/* Where Windows-1252 differs from Latin-1: bytes 0x80 to 0x9F. */
static const uint16_t WINDOWS_1252[32] = {
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
};

static uint32_t utf16_unit(Str bytes, size_t at, TextEncoding encoding) {
    uint32_t first = (uint8_t)bytes.data[at];
    uint32_t second = (uint8_t)bytes.data[at + 1];
    return encoding == TEXT_UTF16_LE ? first | second << 8 : first << 8 | second;
}

static DecodedText from_utf16(Arena *arena, Str bytes, TextEncoding encoding) {
    Buf out = {0};
    bool guessed = bytes.len % 2;
    for (size_t at = 0; at + 1 < bytes.len; at += 2) {
        uint32_t unit = utf16_unit(bytes, at, encoding);
        uint32_t next = at + 3 < bytes.len ? utf16_unit(bytes, at + 2, encoding) : 0;
        if (!unit) {
            buf_free(&out);
            return (DecodedText){.text = S(""), .encoding = TEXT_BINARY};
        }
        if ((unit & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            unit = 0x10000 + ((unit & 0x3FF) << 10) + (next & 0x3FF);
            at += 2;
        }
        guessed |= unit >= 0xD800 && unit <= 0xDFFF;
        utf8_add(&out, unit);
    }
    return (DecodedText){buf_finish(&out, arena), encoding, guessed};
}

/* Whether nine units in ten are printable Latin-1 when `bytes` is read in that order. */
static bool looks_like_utf16(Str bytes, TextEncoding encoding) {
    size_t units = MIN(bytes.len, SNIFF_BYTES) / 2;
    size_t plain = 0;
    for (size_t i = 0; i < units; i++) {
        uint32_t unit = utf16_unit(bytes, 2 * i, encoding);
        plain += unit <= 0xFF && (unit >= ' ' || ascii_is_space((char)unit));
    }
    return bytes.len % 2 == 0 && units > 1 && plain * 10 >= units * 9;
}

static DecodedText from_mixed(Arena *arena, Str bytes) {
    Buf out = {0};
    while (bytes.len) {
        size_t valid = utf8_valid_length(bytes);
        buf_add(&out, str_slice(bytes, 0, valid));
        if (valid < bytes.len) {
            uint8_t byte = (uint8_t)bytes.data[valid];
            utf8_add(&out, byte >= 0x80 && byte < 0xA0 ? WINDOWS_1252[byte - 0x80] : byte);
        }
        bytes = str_skip(bytes, valid + 1);
    }
    return (DecodedText){buf_finish(&out, arena), TEXT_WINDOWS_1252, true};
}

DecodedText text_decode(Arena *arena, Str bytes) {
    if (str_starts(bytes, S("\xFF\xFE"))) return from_utf16(arena, str_skip(bytes, 2), TEXT_UTF16_LE);
    if (str_starts(bytes, S("\xFE\xFF"))) return from_utf16(arena, str_skip(bytes, 2), TEXT_UTF16_BE);
    if (str_find_char(str_slice(bytes, 0, SNIFF_BYTES), '\0') != STR_NONE) {
        if (looks_like_utf16(bytes, TEXT_UTF16_LE)) return from_utf16(arena, bytes, TEXT_UTF16_LE);
        if (looks_like_utf16(bytes, TEXT_UTF16_BE)) return from_utf16(arena, bytes, TEXT_UTF16_BE);
        return (DecodedText){.text = S(""), .encoding = TEXT_BINARY};
    }
    if (str_starts(bytes, S("\xEF\xBB\xBF"))) bytes = str_skip(bytes, 3);
    if (utf8_valid_length(bytes) < bytes.len) return from_mixed(arena, bytes);
    return (DecodedText){.text = bytes, .encoding = TEXT_UTF8};
}

Str text_unix_lines(Arena *arena, Str text) {
    if (str_find_char(text, '\r') == STR_NONE) return text;
    bool only_cr = str_find_char(text, '\n') == STR_NONE;
    char *out = arena_bytes(arena, text.len + 1);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.data[i];
        if (c == '\r' && i + 1 < text.len && text.data[i + 1] == '\n') continue;
        out[len++] = (char)(c == '\r' && only_cr ? '\n' : c);
    }
    out[len] = '\0';
    return (Str){out, len};
}

static void add_escaped(Buf *out, Str text, bool keep_lines) {
    size_t plain = 0;
    for (size_t at = 0; at < text.len;) {
        while (at + 1 < text.len && text.data[at] >= ' ' && text.data[at] <= '~') at++;
        uint32_t c = (uint8_t)text.data[at];
        size_t len = c < 0x80 ? 1 : utf8_decode(text, at, &c);
        bool control = (c < ' ' && c != '\t' && (c != '\n' || !keep_lines)) || (c >= 0x7F && c < 0xA0);
        if (len && !control) {
            at += len;
            continue;
        }
        buf_add(out, str_slice(text, plain, at));
        buf_format(out, len > 1 ? "\\u%04x" : "\\x%02x", (unsigned)c);
        at += MAX(len, 1);
        plain = at;
    }
    buf_add(out, str_skip(text, plain));
}

void text_add_printable(Buf *out, Str text) { add_escaped(out, text, true); }

void text_add_one_line(Buf *out, Str text) { add_escaped(out, text, false); }

Str text_squeeze(Arena *arena, Str text) {
    text = str_trim(text);
    char *out = arena_bytes(arena, text.len + 1);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++) {
        bool space = ascii_is_space(text.data[i]);
        if (!space || !ascii_is_space(text.data[i - 1])) out[len++] = (char)(space ? ' ' : text.data[i]);
    }
    out[len] = '\0';
    return (Str){out, len};
}

void text_position(Str text, size_t offset, size_t *line, size_t *column) {
    Str before = str_slice(text, 0, offset);
    *line = 1;
    for (size_t at; (at = str_find_char(before, '\n')) != STR_NONE; before = str_skip(before, at + 1)) ++*line;
    *column = utf8_count(before) + 1;
}
