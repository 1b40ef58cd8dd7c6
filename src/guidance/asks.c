#include "guidance/asks.h"

#include "base/fs.h"
#include "base/text_file.h"

enum { FILE_BYTES_MAX = 64 << 20, FAULTS_SHOWN = 8 };

typedef struct {
    Arena *arena;
    const Catalog *catalog;
    Str name;
    AskList *asks;
    size_t heading_line;
    Buf text; /* of the last ask */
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

static bool take_separator(Str *rest) {
    Str separators = S("— – − -- - : ： . )");
    for (Str separator; str_next(&separators, ' ', &separator);) {
        if (take(rest, separator)) return true;
    }
    return false;
}

/* "## Ask 3 — title", or any spelling that plainly means it. "## Ask the user" and "## Ask 3 people" are prose. */
static bool read_heading(Str line, Ask *ask) {
    skip_spaces(&line);
    if (!take(&line, S("##"))) return false;
    while (take(&line, S("#"))) continue;
    skip_spaces(&line);
    if (!take(&line, S("ask"))) return false;
    skip_spaces(&line);
    take(&line, S("#"));
    size_t digits = 0;
    while (digits < line.len && ascii_is_digit(line.data[digits])) digits++;
    if (digits && !str_to_int(str_slice(line, 0, digits), &ask->number)) return false;
    line = str_skip(line, digits);
    skip_spaces(&line);
    if (!take_separator(&line) && line.len) return false;
    skip_spaces(&line);
    ask->title = str_trim(line);
    return true;
}

static void add_once(Arena *arena, StrList *ids, Str id) {
    if (id.len && !str_list_has(ids, id)) vec_push(arena, ids, id);
}

void ask_add_ids(Arena *arena, Str list, StrList *ids) {
    for (Str id; str_next(&list, ',', &id);) {
        skip_spaces(&id);
        id = str_trim(id);
        if (id.len > 2 && id.data[0] == '`' && id.data[id.len - 1] == '`') id = str_slice(id, 1, id.len - 1);
        add_once(arena, ids, id);
    }
}

static bool names_an_item(const Catalog *catalog, const StrList *ids) {
    for (size_t i = 0; i < ids->count; i++) {
        if (map_find(&catalog->positions, ids->items[i])) return true;
    }
    return false;
}

/* A key that is spelt loosely ("Expected:", "- poison:") counts only when it names an item, because a task may well
 * say "Expected: the page loads". */
static bool read_labels(Parser *parser, Str line, size_t number) {
    Ask *ask = vec_last(parser->asks);
    skip_spaces(&line);
    size_t colon = str_find_char(line, ':');
    if (colon == STR_NONE) return false;
    Str key = str_slice(line, 0, colon);
    bool exact = str_among(key, "expect poison discount");
    if (!take(&key, S("- "))) take(&key, S("* "));
    key = str_lower(parser->arena, str_trim(key));
    if (!str_among(key, "expect expects expected poison discount")) return false;
    StrList ids = {0};
    ask_add_ids(parser->arena, str_skip(line, colon + 1), &ids);
    if (!exact && !names_an_item(parser->catalog, &ids)) return false;
    StrList *list = str_is(key, "poison") ? &ask->poison : str_is(key, "discount") ? &ask->discount : &ask->expected;
    *list = ids;
    for (size_t i = 0; list != &ask->discount && i < ids.count; i++) {
        if (map_find(&parser->catalog->positions, ids.items[i])) continue;
        bool shown = parser->fault_count < FAULTS_SHOWN;
        add_fault(parser, number,
                  shown ? catalog_explain_missing(parser->arena, parser->catalog, ids.items[i]) : S(""));
    }
    return true;
}

static void finish_ask(Parser *parser) {
    if (!parser->asks->count) return;
    Ask *ask = vec_last(parser->asks);
    ask->text = str_trim(buf_finish(&parser->text, parser->arena));
    if (!ask->text.len) add_fault(parser, parser->heading_line, S("this ask has no text under its heading"));
}

bool asks_parse(Arena *arena, Str name, Str text, const Catalog *catalog, AskList *out, Error *err) {
    Parser parser = {.arena = arena, .catalog = catalog, .name = name, .asks = out};
    *out = (AskList){0};
    size_t number = 1;
    for (Str line; str_next_line(&text, &line); number++) {
        Ask ask = {.number = (int64_t)out->count + 1};
        if (read_heading(line, &ask)) {
            finish_ask(&parser);
            vec_push(arena, out, ask);
            parser.heading_line = number;
        } else if (out->count && !read_labels(&parser, line, number)) {
            buf_format(&parser.text, "%.*s\n", STR_ARG(line));
        }
    }
    finish_ask(&parser);
    if (parser.fault_count > FAULTS_SHOWN)
        buf_format(&parser.faults, "\nand %zu more", parser.fault_count - FAULTS_SHOWN);
    Str faults = buf_finish(&parser.faults, arena);
    return !faults.len || error_set(err, ERROR_INPUT, "%s", faults.data);
}

bool asks_read(Arena *arena, Str path, const Catalog *catalog, AskList *out, Error *err) {
    Str text;
    Str real = str_starts(path, S("~/")) ? fs_absolute(arena, path) : path;
    return text_file_read(arena, real, FILE_BYTES_MAX, &text, err) && asks_parse(arena, path, text, catalog, out, err);
}

static bool check_ids(Arena *arena, const StrList *ids, const Catalog *catalog, Error *err) {
    for (size_t i = 0; i < ids->count; i++) {
        if (map_find(&catalog->positions, ids->items[i])) continue;
        return error_set(err, ERROR_USAGE, "%s", catalog_explain_missing(arena, catalog, ids->items[i]).data);
    }
    return true;
}

bool ask_check(Arena *arena, const Ask *ask, const Catalog *catalog, Error *err) {
    if (!str_trim(ask->text).len || str_find_char(ask->text, '\0') != STR_NONE) {
        return error_set(err, ERROR_USAGE, "an ask must be some text");
    }
    return check_ids(arena, &ask->expected, catalog, err) && check_ids(arena, &ask->poison, catalog, err);
}

static bool ids_from_json(Arena *arena, const Json *object, const char *key, StrList *ids, Error *err) {
    const Json *list = json_get(object, key);
    if (!list || json_is(list, JSON_NULL)) return true;
    bool ok = json_is(list, JSON_ARRAY);
    JSON_EACH (id, list) {
        ok &= json_is(id, JSON_STRING);
        add_once(arena, ids, json_text(arena, id));
    }
    return ok || error_set(err, ERROR_USAGE, "%s must be a list of ids", key);
}

bool ask_from_json(Arena *arena, const Json *object, const Catalog *catalog, Ask *out, Error *err) {
    out->text = json_text(arena, json_get(object, "ask"));
    out->title = json_text(arena, json_get(object, "title"));
    int64_t number;
    if (json_integer(json_get(object, "n"), &number)) out->number = number;
    return ids_from_json(arena, object, "expected", &out->expected, err) &&
           ids_from_json(arena, object, "poison", &out->poison, err) && ask_check(arena, out, catalog, err);
}
