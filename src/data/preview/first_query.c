#include "data/preview/first_query.h"

#include "base/json/json_writer.h"
#include "base/text/text.h"
#include "data/stream/sql_name.h"

enum { COLUMNS_SHOWN = 3, NESTED_COLUMNS_SHOWN = 1 };

static bool shows_as_it_is(Str text) {
    Buf shown = {0};
    text_add_one_line(&shown, text);
    bool is_same = shown.len == text.len;
    buf_free(&shown);
    return is_same;
}

static bool can_be_named(const Node *node) {
    Str key = clip_text(&node->key);
    return key.len && !node->key.is_cut && shows_as_it_is(key) && !node->others;
}

/* Adds the first `most` columns under `parent`, with one of each nested object's. */
static void add_columns(Arena *arena, const Node *parent, Str prefix, size_t most, StrList *out) {
    for (const Node *child = parent->first_child; child && out->count < most; child = child->next) {
        if (!can_be_named(child) || child->items) continue;
        Str name = str_format(arena, "%.*s%.*s", STR_ARG(prefix), STR_ARG(clip_text(&child->key)));
        if (child->first_child) {
            add_columns(arena, child, str_format(arena, "%s.", name.data), out->count + NESTED_COLUMNS_SHOWN, out);
        } else if (!str_list_has(out, name)) {
            vec_push(arena, out, name);
        }
    }
}

static Str statement_for(Arena *arena, const Node *row, bool has_keys) {
    StrList columns = {0};
    if (has_keys) vec_push(arena, &columns, S("key"));
    if (row) add_columns(arena, row, S(""), COLUMNS_SHOWN, &columns);
    Buf sql = {0};
    buf_add_c(&sql, columns.count ? "SELECT " : "SELECT *");
    for (size_t i = 0; i < columns.count; i++) {
        if (i) buf_add(&sql, S(", "));
        sql_add_name(&sql, columns.items[i]);
    }
    buf_add(&sql, S(" FROM data LIMIT 5"));
    return buf_finish(&sql, arena);
}

static Str as_arguments(Arena *arena, Str file, Str part, Str format, Str sql) {
    Buf out = {0};
    JsonWriter json = {.out = &out};
    buf_add(&out, S("query "));
    json_open_object(&json, NULL);
    json_put_strs(&json, "files", &(StrList){&file, 1, 1});
    if (part.len) json_put_str(&json, "path", part);
    if (format.len) json_put_str(&json, "format", format);
    json_put_str(&json, "sql", sql);
    json_close_object(&json);
    return buf_finish(&out, arena);
}

static void add_flag(Buf *out, const char *flag, Str value) {
    if (!value.len) return;
    buf_format(out, " %s ", flag);
    text_add_shell_word(out, value);
}

static Str as_command(Arena *arena, Str file, Str part, Str format, Str sql) {
    Buf out = {0};
    buf_add_c(&out, str_starts(file, S("-")) ? "winnow query ./" : "winnow query ");
    text_add_shell_word(&out, file.len ? file : S("-"));
    add_flag(&out, "--path", part);
    add_flag(&out, "--format", format);
    buf_add_char(&out, ' ');
    text_add_shell_word(&out, sql);
    Str command = buf_finish(&out, arena);
    return shows_as_it_is(command) ? command : S("");
}

Str first_query(Arena *arena, const View *view, Str format, bool is_for_tool) {
    const Source *source = view->scan->source;
    const Node *row = view->scan->shape.root;
    Str part = view->other_sheets.count ? source->sheet : source->path.text;
    if (!part.len) part = view_default_path(view);
    if (row->stats.of_type[VALUE_ARRAY]) {
        row = row->items;
    } else if (part.len && !source->path.text.len) {
        row = view->records;
    }
    Str sql = statement_for(arena, row, str_ends(part, S(".*")) && row && row->first_child);
    return (is_for_tool ? as_arguments : as_command)(arena, source->file->path, part, format, sql);
}
