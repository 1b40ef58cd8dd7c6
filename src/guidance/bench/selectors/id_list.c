#include "guidance/bench/selectors/id_list.h"

#include "base/json/json.h"

/* Each opening bracket may cost a scan to the end of the reply. */
enum { BRACKETS_MAX = 256 };

typedef struct {
    StrList ids;
    bool found;
    bool disputed;
} Reading;

/* The length of the bracketed text at the start of `text`, or 0 when it is never closed. */
static size_t bracketed_length(Str text) {
    size_t depth = 0;
    bool quoted = false;
    for (size_t at = 0; at < text.len; at++) {
        char c = text.data[at];
        if (quoted && c == '\\') at++;
        if (c == '"') quoted = !quoted;
        if (!quoted && c == '[') depth++;
        if (!quoted && c == ']' && !--depth) return at + 1;
    }
    return 0;
}

static bool stands_alone(Str text, size_t from, size_t to) {
    Str before = str_slice(text, 0, from);
    Str after = str_skip(text, to);
    size_t line_start = str_find_last(before, '\n');
    return !str_trim(str_skip(before, line_start == STR_NONE ? 0 : line_start)).len &&
           !str_trim(str_slice(after, 0, str_find_char(after, '\n'))).len;
}

static bool holds_all(const StrList *list, const StrList *wanted) {
    for (size_t i = 0; i < wanted->count; i++) {
        if (!str_list_has(list, wanted->items[i])) return false;
    }
    return true;
}

static void add_reading(Reading *reading, StrList ids) {
    if (reading->found) {
        reading->disputed |= !holds_all(&reading->ids, &ids) || !holds_all(&ids, &reading->ids);
    } else {
        *reading = (Reading){.ids = ids, .found = true};
    }
}

static Str after_thinking(Str reply) {
    const Str close = S("</think>");
    for (size_t at; (at = str_find(reply, close)) != STR_NONE;) reply = str_skip(reply, at + close.len);
    return reply;
}

/* NULL unless it is an array. Small models often quote as Python does. */
static const Json *parse_array(Arena *arena, Str text) {
    if (str_find_char(text, '"') == STR_NONE) text = str_replace_char(arena, text, '\'', '"');
    const Json *array;
    Error ignored;
    return json_parse(arena, S("reply"), text, &array, &ignored) ? array : NULL;
}

/* Small models write {"id": "a"} for "a". With any other key, such as "fits", it might be no pick. */
static const Json *without_wrapper(const Json *item) {
    size_t keys = 0;
    JSON_EACH (key, json_is(item, JSON_OBJECT) ? item : NULL) keys++;
    return keys == 1 ? json_get(item, "id") : item;
}

static bool opens_list(Str text) {
    Str inside = str_trim(str_skip(text, 1));
    return str_starts(inside, S("\"")) || str_starts(inside, S("'"));
}

const char *id_list_find(Arena *arena, Str reply, bool was_cut, StrList *ids) {
    Str text = str_trim(after_thinking(reply));
    if (str_contains(text, S("<think>"))) return "the reply ends inside a think block";
    Reading alone = {0};
    Reading in_prose = {0};
    for (size_t at = 0, tried = 0; at < text.len && tried < BRACKETS_MAX; at++) {
        if (text.data[at] != '[') continue;
        tried++;
        size_t end = at + bracketed_length(str_skip(text, at));
        if (end == at && opens_list(str_skip(text, at))) return "a list in the reply is never closed";
        const Json *array = end > at ? parse_array(arena, str_slice(text, at, end)) : NULL;
        if (!array) continue;
        StrList found = {0};
        JSON_EACH (item, array) {
            const Json *id = without_wrapper(item);
            if (json_is(id, JSON_STRING)) vec_push(arena, &found, json_text(arena, id));
        }
        /* In prose, "[ ]" is a check box, "[1]" a footnote, and "items[]" code. */
        bool is_alone = stands_alone(text, at, end);
        bool is_code = at && (ascii_is_alnum(text.data[at - 1]) || text.data[at - 1] == '(');
        bool is_empty = !json_first(array) && (is_alone || end - at == strlen("[]"));
        bool is_aside = was_cut && at && !is_alone;
        if (!is_code && !is_aside && (found.count || is_empty)) add_reading(is_alone ? &alone : &in_prose, found);
        at = end - 1;
    }
    const Reading *reading = alone.found ? &alone : &in_prose;
    if (!reading->found) return "the reply holds no JSON array of ids";
    if (reading->disputed) return "the reply holds several different lists";
    *ids = reading->ids;
    return NULL;
}
