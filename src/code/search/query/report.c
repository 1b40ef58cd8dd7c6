#include "code/search/query/report.h"

#include "base/buf.h"
#include "terms/words.h"

enum {
    TITLE_BYTES_MAX = 200,
    HEADING_BYTES_MAX = 100,
    BOLD_HEADING_WORDS_MAX = 4,
    SETTING_BYTES_MAX = 100,
    SETTING_NAME_WORDS_MAX = 4,
    SETTING_VALUE_WORDS_MAX = 2
};

/* A line that starts so, and has a colon, tells of the reporter's machine. */
static const char ENVIRONMENT[] = "os operating platform browser compiler version versions environment system "
                                  "architecture machine processor executable byteorder timezone";
/* What templates call their parts when they give them no markup. */
static const char PLAIN_HEADINGS[] = "description summary expected actual observed current behavior behaviour result "
                                     "results output outcome steps code to reproduce reproduction additional context "
                                     "information info versions version environment last modified by bug report";

static size_t count_words(Str text) {
    size_t count = 0;
    for (Str word; words_next_identifier(&text, &word);) count++;
    return count;
}

static bool has_name_of_code(Str line) { return str_contains(line, S("`")) || str_contains(line, S("_")); }

static bool has_only_words_among(Arena *arena, Str line, const char *words) {
    Str rest = str_lower(arena, line);
    for (Str word; words_next_identifier(&rest, &word);) {
        if (!str_among(word, words)) return false;
    }
    return true;
}

static bool tells_of_error(Str line) {
    return str_contains(line, S("Error")) || str_contains(line, S("Exception")) || str_contains(line, S("Warning"));
}

/* People also put what matters most in bold, but then it is a sentence. */
static bool is_bold_heading(Str line) {
    bool is_bold = str_starts(line, S("**")) && (str_ends(line, S("**")) || str_ends(line, S("**:")));
    return is_bold && !tells_of_error(line) &&
           (count_words(line) <= BOLD_HEADING_WORDS_MAX || str_contains(line, S("?")));
}

/* One # may as well start a comment in code that was pasted bare. */
static bool is_heading(Arena *arena, Str line) {
    if (line.len > HEADING_BYTES_MAX || has_name_of_code(line)) return false;
    return is_bold_heading(line) || str_starts(line, S("##")) || has_only_words_among(arena, line, PLAIN_HEADINGS);
}

static bool is_tick_box(Str line) {
    bool is_item = str_starts(line, S("- [")) || str_starts(line, S("* ["));
    return is_item && str_starts(str_skip(line, strlen("- [x")), S("]"));
}

/* 1.2 or v1.2.3, and whatever follows. */
static bool starts_with_version(Str text) {
    size_t at = str_starts(text, S("v"));
    size_t start = at;
    while (at < text.len && ascii_is_digit(text.data[at])) at++;
    return at > start && at + 1 < text.len && text.data[at] == '.' && ascii_is_digit(text.data[at + 1]);
}

/* "numpy: 1.20.1", "scipy: None", "attrs==21.2.0", "OS: Debian". */
static bool is_environment(Arena *arena, Str line) {
    size_t split = MIN(str_find_char(line, ':'), str_find(line, S("==")));
    if (line.len > SETTING_BYTES_MAX || split == STR_NONE) return false;
    Str name = str_slice(line, 0, split);
    Str value = str_skip(line, split);
    while (value.len && strchr(":=* \t`", value.data[0])) value = str_skip(value, 1);
    if (count_words(name) > SETTING_NAME_WORDS_MAX || str_contains(name, S("(")) || str_contains(name, S("\"")))
        return false;
    if (tells_of_error(name)) return false;
    bool is_brief = str_count(value, ' ') < SETTING_VALUE_WORDS_MAX;
    if ((starts_with_version(value) && is_brief) || str_is(value, "None")) return true;
    Str rest = str_lower(arena, name);
    Str first;
    return words_next_identifier(&rest, &first) && str_among(first, ENVIRONMENT) && !has_name_of_code(name);
}

static bool looks_like_code(Str line) {
    Str trimmed = str_trim(line);
    bool is_indented = str_starts(line, S("    ")) || str_starts(line, S("\t"));
    bool is_statement =
        str_contains(trimmed, S(" = ")) && count_words(str_slice(trimmed, 0, str_find(trimmed, S(" = ")))) <= 3;
    bool is_import =
        str_starts(trimmed, S("import ")) || (str_starts(trimmed, S("from ")) && str_contains(trimmed, S(" import ")));
    return is_indented || is_statement || is_import || str_starts(trimmed, S(">>>")) ||
           str_starts(trimmed, S("File \"")) || str_ends(trimmed, S(";")) || str_ends(trimmed, S("{"));
}

static Str without_comments(Arena *arena, Str text) {
    Buf out = {0};
    for (;;) {
        size_t start = str_find(text, S("<!--"));
        size_t length = str_find(str_skip(text, start), S("-->"));
        if (length == STR_NONE) break;
        buf_add(&out, str_slice(text, 0, start));
        text = str_skip(text, start + length + strlen("-->"));
    }
    buf_add(&out, text);
    return buf_finish(&out, arena);
}

static void add_line(Buf *out, Str line) {
    buf_add(out, line);
    buf_add_char(out, '\n');
}

Report report_read(Arena *arena, Str text) {
    Str first = str_slice(text, 0, str_find_char(text, '\n'));
    if (first.len == text.len) return (Report){S(""), text, S("")};

    Buf prose = {0};
    Buf code = {0};
    add_line(&prose, first);
    bool is_fenced = str_starts(first, S("```"));
    Str rest = without_comments(arena, str_skip(text, first.len + 1));
    for (Str line; str_next_line(&rest, &line);) {
        Str trimmed = str_trim(line);
        if (str_starts(trimmed, S("```")) && str_count(trimmed, '`') < 2 * strlen("```")) {
            is_fenced = !is_fenced;
        } else if (is_environment(arena, trimmed)) {
            continue;
        } else if (is_fenced || looks_like_code(line)) {
            add_line(&code, line);
        } else if (!is_tick_box(trimmed) && !is_heading(arena, trimmed)) {
            add_line(&prose, line);
        }
    }
    Str title = first.len <= TITLE_BYTES_MAX ? first : S("");
    return (Report){title, buf_finish(&prose, arena), buf_finish(&code, arena)};
}
