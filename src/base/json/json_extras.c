#include "base/json/json_extras.h"

size_t json_comment_length(Str text) {
    if (str_starts(text, S("//"))) return MIN(str_find_char(text, '\n'), text.len);
    size_t end = str_starts(text, S("/*")) ? str_find(str_skip(text, 2), S("*/")) : STR_NONE;
    return end == STR_NONE ? 0 : end + strlen("/**/");
}

Str json_without_extras(Arena *arena, Str text) {
    char *plain = (char *)str_copy(arena, text).data;
    size_t comma = STR_NONE;
    if (str_starts(text, S("\uFEFF"))) memset(plain, ' ', strlen("\uFEFF"));
    for (size_t at = 0; at < text.len; at++) {
        size_t comment_end = at + json_comment_length(str_skip((Str){plain, text.len}, at));
        for (size_t i = at; i < comment_end; i++) plain[i] = (char)(plain[i] == '\n' ? '\n' : ' ');
        char c = plain[at];
        if (c == '/') break; /* The parser will stop here too. */
        if (ascii_is_space(c)) continue;
        if ((c == '}' || c == ']') && comma != STR_NONE) plain[comma] = ' ';
        comma = c == ',' ? at : STR_NONE;
        if (c != '"') continue;
        for (at++; at < text.len && plain[at] != '"'; at++) at += plain[at] == '\\';
    }
    return (Str){plain, text.len};
}
