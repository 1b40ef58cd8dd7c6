#include "base/toml.h"

#include <ctype.h>
#include <stdlib.h>
#include <tree_sitter/api.h>

#include "base/limits.h"
#include "base/text/text.h"
#include "base/text/utf8.h"

const TSLanguage *tree_sitter_toml(void);

typedef VEC(TSNode) Children;

typedef struct {
    Arena *arena;
    Arena scratch;
    Str text;
    Toml *toml;
    Str table;
    const char *problem; /* the first */
    size_t problem_at;
} Reader;

static bool is_a(TSNode node, const char *types) { return str_among(str_from(ts_node_type(node)), types); }

static Str source_of(const Reader *reader, TSNode node) {
    return str_slice(reader->text, ts_node_start_byte(node), ts_node_end_byte(node));
}

/* Without comments. It takes a cursor, because asking for each child by its number takes quadratic time. */
static Children children_of(Reader *reader, TSNode node) {
    Children children = {0};
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more; more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (!is_a(child, "comment")) vec_push(&reader->scratch, &children, child);
    }
    ts_tree_cursor_delete(&cursor);
    return children;
}

static bool fail(Reader *reader, size_t at, const char *problem) {
    if (reader->problem) return false;
    reader->problem = problem;
    reader->problem_at = at;
    return false;
}

/* The grammar knows only that it was stuck, so this names the causes that are plain to see. */
static bool fail_on_error(Reader *reader, TSNode error) {
    size_t at = ts_node_start_byte(error);
    if (str_starts(source_of(reader, error), S("\r"))) return fail(reader, at, "a line ends in a bare CR");
    Children tokens = children_of(reader, error);
    for (size_t i = 0; i < tokens.count; i++) {
        if (is_a(tokens.items[i], "\" ' \"\"\" '''"))
            return fail(reader, ts_node_start_byte(tokens.items[i]), "this string never ends, or has a bad escape");
    }
    return fail(reader, at, "this is not valid TOML");
}

/* TOML 1.1 allows line ends and a last comma between braces. The grammar is of 1.0, and passes over them as errors. */
static bool is_newer_spacing(const Reader *reader, TSNode parent, TSNode child) {
    if (!ts_node_is_error(child) || !is_a(parent, "inline_table")) return false;
    Str rest = source_of(reader, child);
    for (Str line; str_next_line(&rest, &line);) {
        Str code = str_trim(str_slice(line, 0, str_find_char(line, '#')));
        if (code.len && !str_is(code, ",")) return false;
    }
    return true;
}

/* Whether a node is sound throughout, and shallow enough for the functions below to recurse into it. */
static bool check(Reader *reader, TSNode node, size_t depth) {
    if (ts_node_is_error(node)) return fail_on_error(reader, node);
    depth += is_a(node, "array inline_table dotted_key");
    if (depth > LIMIT_CONFIG_DEPTH) return fail(reader, ts_node_start_byte(node), "nested too deeply");
    bool child_has_error = false;
    Children children = children_of(reader, node);
    for (size_t i = 0; i < children.count; i++) {
        TSNode child = children.items[i];
        child_has_error |= ts_node_has_error(child);
        if (!is_newer_spacing(reader, node, child) && !check(reader, child, depth)) return false;
    }
    bool lacks_a_token = ts_node_has_error(node) && !child_has_error;
    return !lacks_a_token || fail(reader, ts_node_end_byte(node), "something is missing here");
}

/* In a file that has a problem, each part is judged by itself. */
static bool is_usable(Reader *reader, TSNode node) { return !reader->problem || check(reader, node, 0); }

/* Appends what the escape at the start of `text` means, and returns its length. */
static size_t add_escape(Reader *reader, Str text, Buf *out) {
    static const char LETTERS[] = "btnfre\"\\";
    static const char MEANINGS[] = "\b\t\n\f\r\x1B\"\\";
    enum { HEXADECIMAL = 16 };
    char letter = text.data[1];
    size_t length = 1;
    if (ascii_is_space(letter)) {
        /* At a line's end, it takes all the space that follows. */
        while (length < text.len && ascii_is_space(text.data[length])) length++;
        return length;
    }
    const char *known = strchr(LETTERS, letter);
    if (known) {
        buf_add_char(out, MEANINGS[known - LETTERS]);
        return strlen("\\n");
    }
    length = strlen("\\xHH");
    if (letter == 'u') length = strlen("\\uHHHH");
    if (letter == 'U') length = strlen("\\UHHHHHHHH");
    Str digits = str_slice(text, strlen("\\x"), length);
    utf8_add(out, (uint32_t)strtoul(str_c(&reader->scratch, digits), NULL, HEXADECIMAL));
    return length;
}

/* What a string or a quoted key says. */
static Str unquote(Reader *reader, TSNode string) {
    Children parts = children_of(reader, string);
    size_t quote_bytes = source_of(reader, ts_node_child(string, 0)).len;
    size_t at = ts_node_start_byte(string) + quote_bytes;
    Str inside = str_slice(reader->text, 0, ts_node_end_byte(string) - quote_bytes);
    /* A line end just after the opening quotes is not part of the text. */
    if (str_starts(str_skip(inside, at), S("\r\n"))) at++;
    if (str_starts(str_skip(inside, at), S("\n"))) at++;
    Buf text = {0};
    for (size_t i = 0; i < parts.count; i++) {
        if (!is_a(parts.items[i], "escape_sequence")) continue;
        size_t start = ts_node_start_byte(parts.items[i]);
        buf_add(&text, str_slice(inside, at, start));
        at = start + add_escape(reader, str_skip(inside, start), &text);
    }
    buf_add(&text, str_skip(inside, at));
    return buf_finish(&text, reader->arena);
}

static Str string_text(Reader *reader, TSNode value) { return is_a(value, "string") ? unquote(reader, value) : S(""); }

/* `outer`, a dot and the key. */
static Str dotted_name(Reader *reader, Str outer, TSNode key) {
    if (is_a(key, "dotted_key")) {
        Children parts = children_of(reader, key);
        if (!parts.count) return outer;
        return dotted_name(reader, dotted_name(reader, outer, parts.items[0]), *vec_last(&parts));
    }
    Str part = is_a(key, "quoted_key") ? unquote(reader, key) : source_of(reader, key);
    return outer.len ? str_format(reader->arena, "%.*s.%.*s", STR_ARG(outer), STR_ARG(part)) : part;
}

static size_t past_line_end(const Reader *reader, TSNode node) {
    size_t end = ts_node_end_byte(node);
    size_t rest = str_find_char(str_skip(reader->text, end), '\n');
    return rest == STR_NONE ? reader->text.len : end + rest + 1;
}

static TomlKind kind_of(TSNode value) {
    if (is_a(value, "string")) return TOML_STRING;
    return is_a(value, "integer") ? TOML_INTEGER : TOML_OTHER;
}

static void add_pair(Reader *reader, Str outer, TSNode pair, bool is_inline) {
    Children parts = children_of(reader, pair);
    if (!parts.count) return;
    TSNode value = *vec_last(&parts);
    Str name = dotted_name(reader, outer, parts.items[0]);
    TomlEntry entry = {
        .kind = kind_of(value),
        .name = name,
        .table = reader->table,
        .key = reader->table.len ? str_skip(name, reader->table.len + 1) : name,
        .source = source_of(reader, value),
        .text = string_text(reader, value),
        .is_inline = is_inline,
        .start = ts_node_start_byte(pair),
        .end = is_inline ? ts_node_end_byte(value) : past_line_end(reader, value),
    };
    Children inside = children_of(reader, value);
    for (size_t i = 0; i < inside.count; i++) {
        bool is_item = is_a(value, "array") && ts_node_is_named(inside.items[i]);
        if (is_item) vec_push(reader->arena, &entry.items, string_text(reader, inside.items[i]));
    }
    vec_push(reader->arena, reader->toml, entry);
    for (size_t i = 0; i < inside.count; i++) {
        if (is_a(inside.items[i], "pair")) add_pair(reader, name, inside.items[i], true);
    }
}

/* A table's first children are a bracket, its name and a bracket. */
static bool add_header(Reader *reader, Children parts) {
    enum { OPENER, NAME, CLOSER };
    for (size_t i = OPENER; i <= CLOSER; i++) {
        if (i >= parts.count || !is_usable(reader, parts.items[i])) return false;
    }
    reader->table = dotted_name(reader, S(""), parts.items[NAME]);
    vec_push(reader->arena, reader->toml,
             (TomlEntry){TOML_HEADER, .name = reader->table, .table = reader->table,
                         .start = ts_node_start_byte(parts.items[OPENER]),
                         .end = past_line_end(reader, parts.items[CLOSER])});
    return true;
}

static void add_statements(Reader *reader, Children nodes) {
    for (size_t i = 0; i < nodes.count; i++) {
        TSNode node = nodes.items[i];
        if (is_a(node, "pair") && is_usable(reader, node)) add_pair(reader, reader->table, node, false);
        if (!is_a(node, "table table_array_element")) continue;
        Children parts = children_of(reader, node);
        if (add_header(reader, parts)) add_statements(reader, parts);
    }
}

/* Whether the text after a backslash is TOML 1.1's "e" or "xHH", or spaces up to the line's end. */
static bool is_unknown_to_grammar(Str rest) {
    if (str_starts(rest, S("e"))) return true;
    if (str_starts(rest, S("x")))
        return rest.len >= strlen("xHH") && isxdigit((uint8_t)rest.data[1]) && isxdigit((uint8_t)rest.data[2]);
    size_t spaces = 0;
    while (spaces < rest.len && (rest.data[spaces] == ' ' || rest.data[spaces] == '\t')) spaces++;
    Str after = str_skip(rest, spaces);
    return spaces && (str_starts(after, S("\n")) || str_starts(after, S("\r\n")));
}

/* A copy in which each escape that the grammar lacks starts as "\t". No byte moves, and values are read from the
 * original, so this does no harm in a comment or a literal string. */
static const char *with_known_escapes(Arena *arena, Str text) {
    char *copy = memcpy(arena_bytes(arena, text.len), text.data, text.len);
    for (size_t at = 0; at < text.len; at++) {
        if (text.data[at] != '\\') continue;
        at++;
        if (is_unknown_to_grammar(str_skip(text, at))) copy[at] = 't';
    }
    return copy;
}

bool toml_parse(Arena *arena, Str name, Str text, Toml *out, Error *err) {
    *out = (Toml){0};
    if (!text.len) return true;
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_toml());
    Reader reader = {.arena = arena, .text = text, .toml = out, .table = S("")};
    const char *readable = with_known_escapes(&reader.scratch, text);
    TSTree *tree = memory_checked(ts_parser_parse_string(parser, NULL, readable, (uint32_t)text.len));
    bool ok = check(&reader, ts_tree_root_node(tree), 0);
    add_statements(&reader, children_of(&reader, ts_tree_root_node(tree)));
    ts_tree_delete(tree);
    ts_parser_delete(parser);
    arena_free(&reader.scratch);
    if (ok) return true;
    size_t line, column;
    text_position(text, reader.problem_at, &line, &column);
    return error_set(err, ERROR_INPUT, "%.*s:%zu:%zu: %s", STR_ARG(name), line, column, reader.problem);
}

Toml toml_skim(Arena *arena, Str text) {
    Toml toml;
    Error ignored;
    toml_parse(arena, S(""), text, &toml, &ignored);
    return toml;
}

const TomlEntry *toml_find(const Toml *toml, Str name) {
    for (size_t i = 0; i < toml->count; i++) {
        if (str_equal(toml->items[i].name, name)) return &toml->items[i];
    }
    return NULL;
}

Str toml_text(const Toml *toml, Str name) {
    const TomlEntry *entry = toml_find(toml, name);
    return entry ? entry->text : S("");
}

bool toml_integer(const TomlEntry *entry, int64_t *out) {
    if (!entry || entry->kind != TOML_INTEGER) return false;
    Buf digits = {0};
    for (Str rest = entry->source, group; str_next(&rest, '_', &group);) buf_add(&digits, group);
    bool ok = str_to_int(buf_str(&digits), out);
    buf_free(&digits);
    return ok;
}
