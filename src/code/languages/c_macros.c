#include "code/languages/c_macros.h"

#include "code/parse/expression.h"

enum { ARGUMENT_BYTES_MAX = 300, MACRO_NAME_MIN = 3 };

static size_t skip_space(Str text, size_t at) {
    while (at < text.len && ascii_is_space(text.data[at])) at++;
    return at;
}

static Str name_at(Str text, size_t at) {
    size_t end = at;
    while (end < text.len && is_name_byte(text.data[end])) end++;
    return str_slice(text, at, end);
}

static char char_at(Str text, size_t at) { return (char)(at < text.len ? text.data[at] : '\0'); }

static bool looks_like_macro(Str name) {
    if (name.len < MACRO_NAME_MIN || ascii_is_digit(name.data[0])) return false;
    if (str_starts(name, S("__")) && !str_ends(name, S("__"))) return true;
    for (size_t i = 0; i < name.len; i++) {
        if (ascii_is_lower(name.data[i])) return false;
    }
    return true;
}

/* Past a bracket that opens right at `at`; `at` itself when there is none. */
static size_t skip_arguments(Str text, size_t at) {
    size_t depth = 0;
    for (size_t i = at; char_at(text, at) == '(' && i < text.len && i - at < ARGUMENT_BYTES_MAX; i++) {
        depth += text.data[i] == '(';
        if (text.data[i] == ')' && --depth == 0) return i + 1;
    }
    return at;
}

/* Past the comment, literal or directive that starts at `at`; `at` itself when none does. */
static size_t skip_non_code(Str text, size_t at) {
    char c = text.data[at];
    if (c == '/' && char_at(text, at + 1) == '*') {
        size_t end = str_find(str_skip(text, at + 2), S("*/"));
        return end == STR_NONE ? text.len : at + end + 4;
    }
    if (c != '"' && c != '\'' && c != '#' && (c != '/' || char_at(text, at + 1) != '/')) return at;
    for (size_t i = at + 1; i < text.len; i++) {
        if (text.data[i] == '\\') {
            i++;
        } else if (text.data[i] == '\n' || (text.data[i] == c && (c == '"' || c == '\''))) {
            return i + 1;
        }
    }
    return text.len;
}

/* Whether a type and then a name start at `at`: what precedes them cannot be the type. */
static bool starts_declaration(Str text, size_t at) {
    Str type = name_at(text, at);
    if (!type.len || ascii_is_digit(type.data[0])) return false;
    at = skip_space(text, at + type.len);
    char next = char_at(text, at);
    if (next == ':' && char_at(text, at + 1) == ':') return starts_declaration(text, at + 2);
    return is_name_byte(next) || next == '*' || next == '&' || next == '<';
}

static bool stands_alone(Str text, size_t start, size_t end) {
    return (!start || text.data[start - 1] == '\n') && char_at(text, end) == '\n';
}

/* `before` is the last token that was kept. */
static bool is_annotation(Str text, Str before, Str name, size_t end) {
    size_t start = (size_t)(name.data - text.data);
    size_t after = skip_space(text, end);
    char next = char_at(text, after);
    Str next_name = name_at(text, after);
    if (str_among(before, "class struct")) {
        char beyond = char_at(text, skip_space(text, after + next_name.len));
        return next_name.len && !str_is(next_name, "final") && (beyond == '{' || beyond == ':' || is_name_byte(beyond));
    }
    if (str_among(before, ") noexcept override") || (str_is(before, "const") && (next == '{' || next == ';'))) {
        /* Not `if (x) CHECK(y);`, which is far commoner than an annotation with arguments on a prototype. */
        bool has_arguments = end > start + name.len;
        bool statement = has_arguments && next == ';' && str_is(before, ")");
        return !statement && (next == '{' || next == ';' || looks_like_macro(next_name));
    }
    if (!before.len || str_among(before, "; { } : > static inline extern virtual constexpr")) {
        if (starts_declaration(text, after)) return true;
        return stands_alone(text, start, end) && end == start + name.len && str_find_char(name, '_') != STR_NONE &&
               !str_is(before, "static");
    }
    /* Between a return type and the function's name: `int WINAPI f(`. */
    return (is_name_byte(before.data[0]) || str_is(before, "*")) &&
           !str_among(before, "const return else typedef unsigned new case") && end == start + name.len &&
           next_name.len && !looks_like_macro(next_name) && char_at(text, after + next_name.len) == '(';
}

void c_mask_macros(char *bytes, size_t len) {
    Str text = {bytes, len};
    Str before = S("");
    for (size_t at = skip_space(text, 0); at < len; at = skip_space(text, at)) {
        size_t past = skip_non_code(text, at);
        if (past > at) {
            if (bytes[at] == '"' || bytes[at] == '\'') before = S("\"");
            at = past;
            continue;
        }
        Str name = name_at(text, at);
        size_t end = looks_like_macro(name) ? skip_arguments(text, at + name.len) : 0;
        if (end && is_annotation(text, before, name, end)) {
            for (; at < end; at++) bytes[at] = (char)(bytes[at] == '\n' ? '\n' : ' ');
            continue;
        }
        before = name.len ? name : str_slice(text, at, at + 1);
        at += before.len;
    }
}
