#include "guidance/bench/asks_file.h"

#include "base/limits.h"
#include "base/text/text.h"
#include "os/fs.h"
#include "os/text_file.h"

enum { FAULTS_SHOWN = 8 };

typedef enum { HEADING_NONE, HEADING_LOOSE, HEADING_PLAIN } Heading;

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Str name;
    AskList *asks;
    size_t heading_line;
    Buf text;           /* of the last ask */
    StrList *open_list; /* of a label that had nothing after its colon, while bullets follow it */
    bool has_blank;     /* the last ask has the line ASK_BLANK */
    Buf faults;
    size_t fault_count;
} Parser;

static void add_fault(Parser *parser, size_t line, Str cause) {
    if (parser->fault_count++ >= FAULTS_SHOWN) return;
    buf_format(&parser->faults, "%s%.*s:%zu: %.*s", parser->faults.len ? "\n" : "", STR_ARG(parser->name), line,
               STR_ARG(cause));
}

static bool take(Str *rest, Str prefix) {
    if (!str_equal_caseless(str_slice(*rest, 0, prefix.len), prefix)) return false;
    *rest = str_skip(*rest, prefix.len);
    return true;
}

/* Word processors leave no-break spaces behind. */
static void skip_spaces(Str *rest) {
    while (take(rest, S(" ")) || take(rest, S("\t")) || take(rest, S("\u00A0"))) continue;
}

static bool take_bullet(Str *rest) { return take(rest, S("- ")) || take(rest, S("* ")); }

static bool take_separator(Str *rest) {
    Str separators = S("— – − -- - : ： . )");
    for (Str separator; str_next(&separators, ' ', &separator);) {
        if (take(rest, separator)) return true;
    }
    return false;
}

/* "## Ask 3 — title", or any spelling that plainly means it. "## Ask the user" is prose. "## Ask 3 people" and
 * "# Ask 3: title" are loose: each is a heading only where the third ask is due. */
static Heading read_heading(Str line, Ask *ask) {
    skip_spaces(&line);
    if (!take(&line, S("#"))) return HEADING_NONE;
    bool is_loose = !take(&line, S("#"));
    while (take(&line, S("#"))) continue;
    skip_spaces(&line);
    if (!take(&line, S("ask"))) return HEADING_NONE;
    skip_spaces(&line);
    take(&line, S("#"));
    size_t digits = 0;
    while (digits < line.len && ascii_is_digit(line.data[digits])) digits++;
    if (digits && !str_to_int(str_slice(line, 0, digits), &ask->number)) return HEADING_NONE;
    line = str_skip(line, digits);
    size_t unspaced = line.len;
    skip_spaces(&line);
    if (!take_separator(&line) && line.len) {
        if (line.len == unspaced) return HEADING_NONE;
        is_loose = true;
    }
    skip_spaces(&line);
    ask->title = str_trim(line);
    if (!is_loose) return HEADING_PLAIN;
    return digits ? HEADING_LOOSE : HEADING_NONE;
}

static bool names_an_item(const Catalog *catalog, const StrList *ids) {
    for (size_t i = 0; i < ids->count; i++) {
        if (catalog_find(catalog, ids->items[i])) return true;
    }
    return false;
}

/* Takes the marks off "**expect**: a" and "**expect:** a", whether they close before the colon or after it. */
static Str without_emphasis(Str key, Str *value) {
    size_t len = 0;
    while (len < key.len && (key.data[len] == '*' || key.data[len] == '_')) len++;
    Str marks = str_slice(key, 0, len);
    key = str_skip(key, len);
    if (str_ends(key, marks)) return str_slice(key, 0, key.len - len);
    if (take(value, marks)) return key;
    *value = str_trim(*value);
    if (str_ends(*value, marks)) value->len -= len;
    return key;
}

/* The key in lower case, or "" when the line is not of a label's shape. */
static Str label_key(Arena *arena, Str line, Str *value, bool *exact) {
    skip_spaces(&line);
    size_t colon = str_find_char(line, ':');
    if (colon == STR_NONE) return S("");
    Str key = str_slice(line, 0, colon);
    *value = str_skip(line, colon + 1);
    *exact = str_among(key, "expect poison discount");
    take_bullet(&key);
    key = str_lower(arena, without_emphasis(str_trim(key), value));
    return str_among(key, "expect expects expected poison discount holdout") ? key : S("");
}

static bool is_none(const Parser *parser, const StrList *list, const StrList *ids) {
    return list == &vec_last(parser->asks)->expected && ask_ids_say_none(parser->catalog, ids);
}

/* Adds to one of the last ask's lists. */
static void add_ids(Parser *parser, StrList *list, const StrList *ids, size_t line) {
    Ask *ask = vec_last(parser->asks);
    if (list == &ask->expected) ask->expects_none = !list->count && is_none(parser, list, ids);
    if (list == &ask->expected && ask->expects_none) return;
    StrList own = ask_own_ids(parser->arena, parser->catalog, ids);
    for (size_t i = 0; i < own.count; i++) {
        if (!str_list_has(list, own.items[i])) vec_push(parser->arena, list, own.items[i]);
        if (list == &ask->discount || catalog_find(parser->catalog, own.items[i])) continue;
        bool shown = parser->fault_count < FAULTS_SHOWN;
        add_fault(parser, line, shown ? catalog_explain_missing(parser->arena, parser->catalog, own.items[i]) : S(""));
    }
}

/* Left in the ask, a list of ids under "expect:" would give the selector its answer. */
static bool read_bullet(Parser *parser, Str line, size_t number) {
    skip_spaces(&line);
    StrList ids = {0};
    if (parser->open_list && take_bullet(&line) && !str_contains(line, S(": "))) ask_add_ids(parser->arena, line, &ids);
    if (!ids.count) {
        parser->open_list = NULL;
        return false;
    }
    add_ids(parser, parser->open_list, &ids, number);
    return true;
}

/* A key that is spelt loosely ("Expected:", "- poison:") counts only when it names an item, because a task may well
 * say "Expected: the page loads". */
static bool read_labels(Parser *parser, Str line, size_t number) {
    Ask *ask = vec_last(parser->asks);
    Str value;
    bool exact;
    Str key = label_key(parser->arena, line, &value, &exact);
    if (!key.len) return false;
    if (str_is(key, "holdout")) {
        value = str_lower(parser->arena, str_trim(value));
        ask->is_held_out |= str_among(value, "yes true");
        return str_among(value, "yes true no false");
    }
    StrList ids = {0};
    ask_add_ids(parser->arena, value, &ids);
    StrList *list = &ask->expected;
    if (str_is(key, "poison")) list = &ask->poison;
    if (str_is(key, "discount")) list = &ask->discount;
    if (!exact && !is_none(parser, list, &ids) && !names_an_item(parser->catalog, &ids)) return false;
    list->count = 0;
    add_ids(parser, list, &ids, number);
    if (!ids.count) parser->open_list = list;
    return true;
}

static bool is_blank(Str line) { return str_is(str_trim(line), ASK_BLANK); }

bool asks_line_needs_escape(Arena *arena, Str line) {
    Str value;
    bool exact;
    while (take(&line, S("\\"))) continue;
    if (is_blank(line)) return true;
    return read_heading(line, &(Ask){0}) != HEADING_NONE || label_key(arena, line, &value, &exact).len;
}

static void finish_ask(Parser *parser) {
    if (!parser->asks->count) return;
    Ask *ask = vec_last(parser->asks);
    parser->open_list = NULL;
    ask->text = str_trim(buf_finish(&parser->text, parser->arena));
    if (!ask->text.len && !parser->has_blank)
        add_fault(parser, parser->heading_line, S("this ask has no text under its heading"));
    parser->has_blank = false;
}

bool asks_parse_with_blanks(Arena *arena, Str name, Str text, const Catalog *catalog, AskList *out, Error *err) {
    Parser parser = {.arena = arena, .catalog = catalog, .name = name, .asks = out};
    *out = (AskList){0};
    size_t number = 1;
    for (Str line; str_next_line(&text, &line); number++) {
        Ask ask = {.number = (int64_t)out->count + 1};
        Heading heading = read_heading(line, &ask);
        if (heading == HEADING_PLAIN ||
            (heading == HEADING_LOOSE && ask.number - 1 == (out->count ? vec_last(out)->number : 0))) {
            finish_ask(&parser);
            vec_push(arena, out, ask);
            parser.heading_line = number;
        } else if (out->count && is_blank(line)) {
            parser.has_blank = true;
        } else if (out->count && !read_bullet(&parser, line, number) && !read_labels(&parser, line, number)) {
            if (asks_line_needs_escape(arena, line)) take(&line, S("\\"));
            buf_format(&parser.text, "%.*s\n", STR_ARG(line));
        }
    }
    finish_ask(&parser);
    if (parser.fault_count > FAULTS_SHOWN)
        buf_format(&parser.faults, "\nand %zu more", parser.fault_count - FAULTS_SHOWN);
    Str faults = buf_finish(&parser.faults, arena);
    return !faults.len || error_set(err, ERROR_INPUT, "%s", faults.data);
}

bool asks_parse(Arena *arena, Str name, Str text, const Catalog *catalog, AskList *out, Error *err) {
    AskList blocks;
    *out = (AskList){0};
    if (!asks_parse_with_blanks(arena, name, text, catalog, &blocks, err)) return false;
    for (size_t i = 0; i < blocks.count; i++) {
        if (blocks.items[i].text.len) vec_push(arena, out, blocks.items[i]);
    }
    return true;
}

bool asks_read(Arena *arena, Str path, const Catalog *catalog, AskList *out, Error *err) {
    Str text;
    Str real = str_starts(path, S("~/")) ? fs_absolute(arena, path) : path;
    return text_file_read(arena, real, LIMIT_ASKS_BYTES, &text, err) &&
           asks_parse(arena, path, text, catalog, out, err);
}
