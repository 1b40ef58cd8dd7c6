/* winnow's server in a host's TOML file. */
#include "base/text/text.h"
#include "hosts/edit.h"
#include "hosts/toml.h"

#define TABLE "mcp_servers.winnow"
/* The host keeps a server from all but a few variables, unless they are named. These choose the index, and what it
 * lists.
 */
#define VARIABLES "env_vars = [\"WINNOW_DATA_DIR\", \"XDG_DATA_HOME\", \"XDG_CONFIG_HOME\", \"GIT_CONFIG_GLOBAL\"]"

static bool is_ours(Str name) { return str_is(name, TABLE) || str_starts(name, S(TABLE ".")); }

/* TOML forbids a header for a table that is also written inline or with dotted keys. */
static bool check_form(const Edit *edit, const TomlLines *lines, Error *err) {
    for (const TomlLine *line = lines->items; line && line < lines->items + lines->count; line++) {
        bool blocks_header = str_is(line->name, "mcp_servers") && !edit->remove;
        if (!line->value.len || is_ours(line->table) || !(is_ours(line->name) || blocks_header)) continue;
        size_t row, column;
        text_position(edit->text, line->start, &row, &column);
        return error_set(err, ERROR_INPUT,
                         "%.*s:%zu: %.*s is written inline: give each server a [mcp_servers.NAME] table",
                         STR_ARG(edit->path), row, STR_ARG(line->name));
    }
    return true;
}

static void add_table(Edit *edit) {
    const char *end = edit_line_end(edit->text).data;
    bool ends_line = !edit->text.len || str_ends(edit->text, S("\n"));
    Str table = str_format(edit->arena, "%s[" TABLE "]%scommand = %s%sargs = %s%s" VARIABLES "%s",
                           edit->text.len ? end : "", end, edit_quote(edit->arena, edit->program).data, end,
                           edit_server_arguments(edit).data, end, ends_line ? end : "");
    edit->text = str_splice(edit->arena, edit->text, edit->text.len, edit->text.len, table);
}

/* From the end, so that the earlier places stay true. A header takes with it the line end that add_table put first. */
static void remove_tables(Edit *edit, const TomlLines *lines) {
    Str end = edit_line_end(edit->text);
    bool ends_line = str_ends(edit->text, S("\n"));
    for (size_t i = lines->count; i--;) {
        const TomlLine *line = &lines->items[i];
        if (!is_ours(line->table)) continue;
        Str before = str_slice(edit->text, 0, line->start);
        bool follows_blank = str_ends(before, str_format(edit->arena, "\n%s", end.data));
        bool ends_file = !ends_line && line->end >= edit->text.len && str_ends(before, end);
        size_t from = line->start - (!line->value.len && (follows_blank || ends_file) ? end.len : 0);
        edit->text = str_splice(edit->arena, edit->text, from, line->end, S(""));
    }
}

static bool starts_winnow(Arena *arena, const TomlLines *lines) {
    Str first = toml_first(arena, toml_value(arena, lines, S(TABLE ".args")));
    return str_is(toml_text(arena, first), "mcp") &&
           host_is_winnow(arena, toml_text(arena, toml_value(arena, lines, S(TABLE ".command"))));
}

bool edit_toml_server(Edit *edit, Error *err) {
    TomlLines lines;
    if (!toml_scan(edit->arena, edit->path, edit->text, &lines, err) || !check_form(edit, &lines, err)) return false;
    const TomlLine *command = toml_find(&lines, S(TABLE ".command"));
    edit->found = starts_winnow(edit->arena, &lines);
    for (size_t i = 0; i < lines.count && !edit->found; i++) {
        if (is_ours(lines.items[i].table)) return edit_leave_server(edit, err);
    }
    if (command) edit->started = toml_text(edit->arena, command->value);
    if (edit->remove) {
        remove_tables(edit, &lines);
    } else if (!command) {
        add_table(edit);
    } else if (!str_equal(edit->started, edit->program)) {
        size_t at = (size_t)(command->value.data - edit->text.data);
        edit->text =
            str_splice(edit->arena, edit->text, at, at + command->value.len, edit_quote(edit->arena, edit->program));
    }
    return true;
}
