#include "code/parse/expression.h"

#include "base/buf.h"

/* Both limits keep a long chain of calls from costing the square of its length. */
enum { LINKS_MAX = 10, BRACKET_BYTES_MAX = 400 };

typedef struct {
    Str name;
    bool called;
    bool unwrapped; /* a question mark follows its call */
    char separator; /* before the name, or 0 */
} Link;

static bool drop_suffix(Str *text, Str suffix) {
    if (!str_ends(*text, suffix)) return false;
    text->len -= suffix.len;
    return true;
}

/* Drops a balanced bracket from the end. */
static bool drop_bracket(Str *text, char open, char close) {
    if (!text->len || text->data[text->len - 1] != close) return false;
    size_t depth = 0;
    for (size_t at = text->len; at-- > 0 && text->len - at <= BRACKET_BYTES_MAX;) {
        depth += text->data[at] == close;
        if (text->data[at] == open && --depth == 0) {
            text->len = at;
            return true;
        }
    }
    return false;
}

static char drop_separator(Str *text) {
    Str rest = str_trim_end(*text);
    char separator = 0;
    if (drop_suffix(&rest, S("::"))) {
        separator = ':';
    } else if (drop_suffix(&rest, S("->")) || (!str_ends(rest, S("..")) && drop_suffix(&rest, S(".")))) {
        separator = '.';
        if (!str_ends(rest, S(")?")) && !drop_suffix(&rest, S("?"))) drop_suffix(&rest, S("!"));
    }
    if (separator) *text = str_trim_end(rest);
    return separator;
}

static bool drop_link(Str *text, Link *link) {
    Str rest = *text;
    link->unwrapped = str_ends(rest, S(")?")) && drop_suffix(&rest, S("?"));
    link->called = drop_bracket(&rest, '(', ')');
    if (drop_bracket(&rest, '<', '>')) drop_suffix(&rest, S("::"));
    size_t start = rest.len;
    while (start && (is_name_byte(rest.data[start - 1]) || rest.data[start - 1] == '#')) start--;
    link->name = str_skip(rest, start);
    if (!link->name.len || ascii_is_digit(link->name.data[0])) return false;
    rest.len = start;
    link->separator = drop_separator(&rest);
    *text = rest;
    return true;
}

static bool ends_in_string(Str text) { return text.len && strchr("\"'`", text.data[text.len - 1]); }

Str expression_from_code(Arena *arena, Str code, size_t *start) {
    Link links[LINKS_MAX];
    size_t count = 0;
    Str rest = str_trim_end(code);
    while (count < LINKS_MAX && drop_link(&rest, &links[count]) && links[count++].separator) continue;
    *start = rest.len;
    if (!count) return S("");
    Link *first = &links[count - 1];
    if (first->separator == ':' && !rest.len) first->separator = 0;
    if (count == 1 && !first->separator && !first->called) return first->name;
    Buf out = {0};
    if (first->separator) buf_add(&out, ends_in_string(rest) ? EXPRESSION_BUILTIN : EXPRESSION_UNKNOWN);
    while (count--) {
        if (links[count].separator) buf_add_char(&out, links[count].separator);
        buf_add(&out, links[count].name);
        if (links[count].called) buf_add(&out, S("()"));
        if (links[count].unwrapped) buf_add(&out, S("[?]"));
    }
    return buf_finish(&out, arena);
}

static Str leading_name(Str text) {
    size_t end = 0;
    while (end < text.len && is_name_byte(text.data[end])) end++;
    return str_slice(text, 0, end);
}

/* Skips what comes before a type's name: punctuation, qualifiers and lifetimes. */
static Str skip_type_prefix(Str type) {
    static const char QUALIFIERS[] =
        "const volatile struct union enum class typename mut dyn impl final readonly some any inout";
    while (type.len) {
        Str name = leading_name(type);
        bool lifetime = type.data[0] == '\'' && str_find_char(str_skip(type, 1), '\'') == STR_NONE;
        if (lifetime) {
            type = str_skip(type, 1 + leading_name(str_skip(type, 1)).len);
        } else if (name.len && str_among(name, QUALIFIERS)) {
            type = str_skip(type, name.len);
        } else if (ascii_is_space(type.data[0]) || strchr(":&*\"'->?!<", type.data[0])) {
            type = str_skip(type, 1);
        } else {
            break;
        }
    }
    return type;
}

static bool is_nullable_only(Str alternatives) {
    for (Str part; str_next(&alternatives, '|', &part);) {
        if (!str_among(str_trim(part), "None null undefined")) return false;
    }
    return true;
}

/* Python's `Optional[T]` is `T | None`. */
static Str without_optional(Str type) {
    size_t bracket = str_find_char(type, '[');
    if (!str_ends(type, S("]")) || !str_among(str_slice(type, 0, bracket), "Optional typing.Optional t.Optional"))
        return type;
    return str_trim_end(skip_type_prefix(str_slice(type, bracket + 1, type.len - 1)));
}

Str expression_from_type(Arena *arena, Str type, const char *wrappers) {
    type = without_optional(str_trim_end(skip_type_prefix(type)));
    if (str_starts(type, S("("))) return EXPRESSION_UNKNOWN;
    if (str_starts(type, S("[")) || str_ends(type, S("[]"))) return EXPRESSION_BUILTIN;
    size_t bar = str_find_char(type, '|');
    if (bar != STR_NONE && !is_nullable_only(str_skip(type, bar + 1))) return EXPRESSION_UNKNOWN;
    size_t backslash = str_find_last(type, '\\');
    if (backslash != STR_NONE) type = str_skip(type, backslash + 1);
    size_t end = 0;
    while (end < type.len && (is_name_byte(type.data[end]) || type.data[end] == '.' || type.data[end] == ':')) end++;
    size_t start;
    Str name = expression_from_code(arena, str_slice(type, 0, end), &start);
    return !name.len || str_among(expression_last_name(name), wrappers) ? EXPRESSION_UNKNOWN : name;
}
