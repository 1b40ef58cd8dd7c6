#include "hosts/jsonc.h"

#include "base/buf.h"
#include "base/json/json_extras.h"
#include "hosts/edit.h"
#include "os/fs.h"

bool jsonc_parse(Arena *arena, Str name, Str text, Jsonc *out, Error *err) {
    *out = (Jsonc){arena, text, json_without_extras(arena, text), NULL};
    return json_parse(arena, name, out->plain, &out->root, err) &&
           (json_is(out->root, JSON_OBJECT) ||
            error_set(err, ERROR_INPUT, "%.*s does not hold a JSON object", STR_ARG(name)));
}

static size_t start_of(const Jsonc *file, const Json *value) { return (size_t)(value->start - file->plain.data); }
static size_t end_of(const Jsonc *file, const Json *value) { return start_of(file, value) + value->len; }
static const Json *value_of(const Json *parent, const Json *child) { return child + json_is(parent, JSON_OBJECT); }

/* The white space that starts the line on which `value` starts. */
static Str margin_of(const Jsonc *file, const Json *value) {
    size_t line = str_find_last(str_slice(file->text, 0, start_of(file, value)), '\n') + 1;
    size_t end = line;
    while (file->text.data[end] == ' ' || file->text.data[end] == '\t') end++;
    return str_slice(file->text, line, end);
}

typedef struct {
    Buf out;
    Str line_end;
    Str margin;
    Str step;
} Layout;

static void break_line(Layout *layout, size_t depth) {
    buf_add(&layout->out, layout->line_end);
    buf_add(&layout->out, layout->margin);
    for (size_t i = 0; i < depth; i++) buf_add(&layout->out, layout->step);
}

static void lay_out(Layout *layout, const Json *value, size_t depth) {
    const Json *first = json_first(value);
    if (!first || (json_is(value, JSON_ARRAY) && !json_first(first))) {
        buf_add(&layout->out, json_source(value));
        return;
    }
    buf_add_char(&layout->out, value->start[0]);
    JSON_EACH (child, value) {
        if (child != first) buf_add_char(&layout->out, ',');
        break_line(layout, depth + 1);
        if (json_is(value, JSON_OBJECT)) buf_format(&layout->out, "%.*s: ", STR_ARG(json_source(child)));
        lay_out(layout, value_of(value, child), depth + 1);
    }
    break_line(layout, depth);
    buf_add_char(&layout->out, value->start[value->len - 1]);
}

Str jsonc_append(const Jsonc *file, const Json *parent, const char *key, const Json *value) {
    const Json *last = NULL;
    JSON_EACH (child, parent) last = child;
    Str step = json_first(file->root) ? margin_of(file, json_first(file->root)) : S("");
    Layout layout = {{0}, edit_line_end(file->text), margin_of(file, parent), step.len ? step : S("  ")};
    /* In "{}" the entry goes right after the bracket, which tells jsonc_remove that the brackets are the user's. */
    bool own_line = last || str_find_char(json_source(parent), '\n') != STR_NONE;
    if (last) buf_add_char(&layout.out, ',');
    if (own_line) break_line(&layout, 1);
    if (key) buf_format(&layout.out, "\"%s\": ", key);
    lay_out(&layout, value, own_line);
    size_t at = last ? end_of(file, value_of(parent, last)) : start_of(file, parent) + 1;
    return str_splice(file->arena, file->text, at, at, buf_finish(&layout.out, file->arena));
}

Str jsonc_replace(const Jsonc *file, const Json *value, Str source) {
    return str_splice(file->arena, file->text, start_of(file, value), end_of(file, value), source);
}

/* The first comma from `from` to `to` that is in no comment, trailing ones included; else STR_NONE. */
static size_t find_comma(const Jsonc *file, size_t from, size_t to) {
    for (size_t at = from; at < to; at += MAX(json_comment_length(str_skip(file->text, at)), 1)) {
        if (file->text.data[at] == ',') return at;
    }
    return STR_NONE;
}

static bool has_comment(const Jsonc *file, size_t from, size_t to) {
    return str_find_char(str_slice(file->text, from, to), '/') != STR_NONE;
}

static Str remove_child(const Jsonc *file, const Json *parent, const Json *value) {
    const Json *child = value - json_is(parent, JSON_OBJECT);
    const Json *next = json_next(parent, child);
    size_t gap = start_of(file, parent) + 1;
    size_t from = start_of(file, child);
    size_t to = end_of(file, value);
    for (const Json *before = json_first(parent); before != child; before = json_next(parent, before))
        gap = end_of(file, value_of(parent, before));
    /* Its comma is the one before it, unless it is the first. */
    size_t following = next ? start_of(file, next) : end_of(file, parent);
    size_t comma = child == json_first(parent) ? find_comma(file, to, following) : find_comma(file, gap, from);
    /* A line end after a comment is what ends that comment. */
    while (!has_comment(file, gap, from) && ascii_is_space(file->text.data[from - 1])) from--;
    Str text = str_splice(file->arena, file->text, from, to, S(""));
    if (comma == STR_NONE) return text;
    if (comma >= to) comma -= to - from;
    return str_splice(file->arena, text, comma, comma + 1, S(""));
}

/* Whether `parent` holds `value` alone, as jsonc_append lays out a container of its own making. */
static bool was_made_for(const Jsonc *file, const Json *parent, const Json *value) {
    size_t inside = start_of(file, parent) + 1;
    size_t first = start_of(file, parent + 1);
    return json_count(parent) == 1 && first > inside && !has_comment(file, inside, first) &&
           !has_comment(file, end_of(file, value), end_of(file, parent));
}

Str jsonc_remove(const Jsonc *file, const Json *const *chain, size_t count) {
    while (count > 2 && was_made_for(file, chain[count - 2], chain[count - 1])) count--;
    return remove_child(file, chain[count - 2], chain[count - 1]);
}

Jsonc jsonc_read(Arena *arena, Str path) {
    Str bytes;
    Jsonc file;
    Error ignored;
    bool ok = fs_read(arena, path, LIMIT_HOST_CONFIG_BYTES, &bytes, &ignored) &&
              jsonc_parse(arena, path, bytes, &file, &ignored);
    return ok ? file : (Jsonc){0};
}
