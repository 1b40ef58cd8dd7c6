#include "code/web/read/strings.h"

#include "code/parse/expression.h"
#include "code/web/read/reader.h"

enum { PATHS_MAX = 16 };

static const char *const FORMATTERS[] = {"fmt.Sprintf(", "format!(", "&format!(", "String.format(", "sprintf("};

typedef struct {
    Extractor *extractor;
    TSNode node;
    Str rest;
    Buf out;
    bool is_format; /* its strings have places for arguments */
    bool is_path;
} Speller;

static bool is_language(const Speller *speller, const char *names) {
    return str_among(str_from(speller->extractor->language->name), names);
}

static bool is_quote(char c) { return c == '"' || c == '\'' || c == '`'; }

/* Where the bracket at the start of `text` closes; its length if it does not. */
static size_t closing_bracket(Str text) {
    size_t depth = 0;
    for (size_t at = 0; at < text.len; at++) {
        char c = text.data[at];
        depth += c == '(' || c == '{' || c == '[';
        if ((c == ')' || c == '}' || c == ']') && --depth == 0) return at;
    }
    return text.len;
}

static bool is_dotted_name(Str code) {
    for (size_t i = 0; i < code.len; i++) {
        if (!is_name_byte(code.data[i]) && code.data[i] != '.' && code.data[i] != ':') return false;
    }
    return code.len && is_name_byte(code.data[0]) && !ascii_is_digit(code.data[0]);
}

/* False when the code is no name. */
static bool add_computed(Speller *speller, Str code) {
    code = str_trim(code);
    const WebName *known = web_name_find(speller->extractor, code, speller->node);
    if (known && known->holds == HOLDS_TEXT) {
        buf_add(&speller->out, known->text);
    } else if (is_dotted_name(code)) {
        buf_format(&speller->out, "{=%.*s}", STR_ARG(code));
    } else {
        buf_add(&speller->out, S("{}"));
        return false;
    }
    return true;
}

/* How many bytes at the start of `rest` open a computed part that ends in a brace; 0 if none does. */
static size_t interpolation_opener(const Speller *speller, Str prefix, char quote, Str rest) {
    bool is_formatted = str_find_char(prefix, 'f') != STR_NONE || str_find_char(prefix, '$') != STR_NONE;
    if (rest.data[0] == '{' && (is_formatted || speller->is_format)) return 1;
    if (str_starts(rest, S("${")) && (quote == '`' || is_language(speller, "kotlin php"))) return 2;
    if (str_starts(rest, S("#{")) && quote == '"') return 2;
    return str_starts(rest, S("{$")) && is_language(speller, "php") ? 1 : 0;
}

static size_t variable_length(Str text) {
    size_t end = 1;
    while (end < text.len) {
        if (str_starts(str_skip(text, end), S("->"))) end += 2;
        if (end >= text.len || !is_name_byte(text.data[end])) break;
        end++;
    }
    return MIN(end, text.len);
}

/* Takes a string off `rest`, which starts at its quote. */
static void take_string(Speller *speller, Str prefix) {
    char quote = speller->rest.data[0];
    Str rest = str_skip(speller->rest, 1);
    while (rest.len && rest.data[0] != quote) {
        size_t opener = interpolation_opener(speller, prefix, quote, rest);
        size_t taken = 1;
        if (opener) {
            taken = closing_bracket(str_skip(rest, opener - 1)) + opener;
            add_computed(speller, str_slice(rest, opener, taken - 1));
        } else if (rest.data[0] == '$' && quote == '"' && is_language(speller, "kotlin php")) {
            taken = variable_length(rest);
            add_computed(speller, str_slice(rest, is_language(speller, "kotlin"), taken));
        } else if (rest.data[0] == '%' && speller->is_format) {
            taken = 2;
            buf_add(&speller->out, S("{}"));
        } else {
            buf_add_char(&speller->out, rest.data[0]);
        }
        rest = str_skip(rest, taken);
    }
    speller->rest = str_skip(rest, 1);
    speller->is_path = true;
}

/* The letters before a string's quote, as in `f"x"`; STR_NONE when no string starts here. */
static size_t string_prefix_length(Str code) {
    for (size_t at = 0; at < MIN(code.len, 3); at++) {
        if (is_quote(code.data[at])) return at;
        if (!strchr("frbu$@", code.data[at])) break;
    }
    return STR_NONE;
}

/* Up to the next `joiner` outside brackets. */
static Str take_operand(Speller *speller, char joiner) {
    Str rest = speller->rest;
    size_t end = 0;
    while (end < rest.len && rest.data[end] != joiner)
        end += 1 + (strchr("({[", rest.data[end]) ? closing_bracket(str_skip(rest, end)) : 0);
    speller->rest = str_skip(rest, end);
    return str_slice(rest, 0, end);
}

static void spell(Speller *speller) {
    char joiner = is_language(speller, "php") ? '.' : '+';
    for (bool is_first = true; speller->rest.len; is_first = false) {
        size_t prefix = string_prefix_length(speller->rest);
        if (prefix == STR_NONE) {
            bool is_name = add_computed(speller, take_operand(speller, joiner));
            speller->is_path |= is_name && is_first && !speller->rest.len;
        } else {
            Str letters = str_slice(speller->rest, 0, prefix);
            speller->rest = str_skip(speller->rest, prefix);
            take_string(speller, letters);
        }
        Str after = str_trim(speller->rest);
        if (!after.len || after.data[0] != joiner) return;
        speller->rest = str_trim(str_skip(after, 1));
    }
}

static size_t formatter_length(Str code) {
    for (size_t i = 0; i < COUNT_OF(FORMATTERS); i++) {
        if (code.len && code.data[0] == FORMATTERS[i][0] && str_starts(code, str_from(FORMATTERS[i])))
            return strlen(FORMATTERS[i]);
    }
    return 0;
}

Str web_path(Extractor *extractor, TSNode node) {
    Str code = node_text(extractor, node);
    if (!code.len || code.len > WEB_PATH_BYTES_MAX || web_is_function(node)) return (Str){0};
    if (node_is(node, "simple_symbol")) return str_skip(code, 1);
    if (node_is(node, "bare_string bare_symbol")) return code;
    size_t formatter = formatter_length(code);
    Speller speller = {extractor, node, str_trim(str_skip(code, formatter)), .is_format = formatter > 0};
    spell(&speller);
    Str path = buf_finish(&speller.out, extractor->arena);
    return speller.is_path && path.len <= WEB_PATH_BYTES_MAX ? path : (Str){0};
}

StrList web_paths(Extractor *extractor, TSNode node) {
    bool is_list = node_is(node, "array list element_value_array_initializer collection_literal symbol_array "
                                 "string_array array_creation_expression");
    StrList paths = {0};
    uint32_t count = is_list ? MIN(ts_node_named_child_count(node), PATHS_MAX) : 1;
    for (uint32_t i = 0; i < count; i++) {
        Str path = web_path(extractor, is_list ? node_child(node, i) : node);
        if (path.data) vec_push(extractor->arena, &paths, path);
    }
    return paths;
}

bool web_path_has_text(Str path) {
    bool is_one_name = str_starts(path, S("{=")) && str_find_char(path, '}') == path.len - 1;
    return path.data && !is_one_name;
}

bool web_note_text(Extractor *extractor, Str name, TSNode value) {
    Str code = node_text(extractor, value);
    if (code.len > WEB_PATH_BYTES_MAX || str_find_char(code, '/') == STR_NONE) return false;
    Str path = web_path(extractor, value);
    if (str_find_char(path, '/') == STR_NONE || str_find_char(path, ' ') != STR_NONE) return false;
    web_name_add(extractor, name, (WebName){HOLDS_TEXT, .text = path});
    return true;
}
