/* Steps over C and C++ text, for the passes that run before the grammar or in its place. */
#ifndef CODE_C_TEXT_H
#define CODE_C_TEXT_H

#include "code/parse/expression.h"

static inline size_t skip_space(Str text, size_t at) {
    while (at < text.len && ascii_is_space(text.data[at])) at++;
    return at;
}

static inline Str name_at(Str text, size_t at) {
    size_t end = at;
    while (end < text.len && is_name_byte(text.data[end])) end++;
    return str_slice(text, at, end);
}

static inline char char_at(Str text, size_t at) { return (char)(at < text.len ? text.data[at] : '\0'); }

/* Past the first line end from `at` on that no backslash escapes. */
static inline size_t skip_logical_line(Str text, size_t at) {
    for (size_t ahead; (ahead = str_find_char(str_skip(text, at), '\n')) != STR_NONE;) {
        size_t backslashes = 0;
        while (backslashes < ahead && text.data[at + ahead - 1 - backslashes] == '\\') backslashes++;
        at += ahead + 1;
        if (backslashes % 2 == 0) return at;
    }
    return text.len;
}

/* Past the comment, literal or directive that starts at `at`; `at` itself when none does. */
static inline size_t skip_non_code(Str text, size_t at) {
    char c = text.data[at];
    if (c == '/' && char_at(text, at + 1) == '*') {
        size_t end = str_find(str_skip(text, at + 2), S("*/"));
        return end == STR_NONE ? text.len : at + end + 4;
    }
    if (c == '#' || (c == '/' && char_at(text, at + 1) == '/')) return skip_logical_line(text, at + 1);
    if (c != '"' && c != '\'') return at;
    for (size_t i = at + 1; i < text.len; i++) {
        if (text.data[i] == '\\') {
            i++;
        } else if (text.data[i] == '\n' || text.data[i] == c) {
            return i + 1;
        }
    }
    return text.len;
}

static inline void blank(char *bytes, size_t from, size_t to) {
    for (size_t at = from; at < to; at++) bytes[at] = (char)(bytes[at] == '\n' ? '\n' : ' ');
}

#endif
