#include "base/text/text.h"

#include "base/text/utf8.h"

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

static bool is_plain_to_a_shell(Str word) {
    for (size_t i = 0; i < word.len; i++) {
        char c = word.data[i];
        if (!ascii_is_alnum(c) && (uint8_t)c < 0x80 && !(c && strchr("_-./+,:@%", c))) return false;
    }
    return word.len > 0;
}

void text_add_shell_word(Buf *out, Str word) {
    if (is_plain_to_a_shell(word)) {
        buf_add(out, word);
        return;
    }
    buf_add_char(out, '\'');
    for (size_t i = 0; i < word.len; i++) buf_add(out, word.data[i] == '\'' ? S("'\\''") : str_slice(word, i, i + 1));
    buf_add_char(out, '\'');
}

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
