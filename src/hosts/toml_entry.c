/* winnow's server in a host's TOML file. */
#include "base/text/text.h"
#include "base/toml.h"
#include "hosts/edit.h"

#define TABLE "mcp_servers.winnow"
/* The host keeps a server from all but a few variables, unless they are named. These choose the index, and what it
 * lists.
 */
#define VARIABLES "env_vars = [\"WINNOW_DATA_DIR\", \"XDG_DATA_HOME\", \"XDG_CONFIG_HOME\", \"GIT_CONFIG_GLOBAL\"]"

static bool is_ours(Str name) { return str_is(name, TABLE) || str_starts(name, S(TABLE ".")); }

/* TOML forbids a header for a table that is also written inline or with dotted keys. */
static bool check_form(const Edit *edit, const Toml *toml, Error *err) {
    for (size_t i = 0; i < toml->count; i++) {
        const TomlEntry *line = &toml->items[i];
        if (line->kind == TOML_HEADER || is_ours(line->table)) continue;
        bool blocks_header = str_is(line->name, "mcp_servers") && !edit->remove;
        bool is_our_key = is_ours(line->name) && !line->is_inline;
        if (!blocks_header && !is_our_key) continue;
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
static void remove_tables(Edit *edit, const Toml *toml) {
    Str end = edit_line_end(edit->text);
    bool ends_line = str_ends(edit->text, S("\n"));
    for (size_t i = toml->count; i--;) {
        const TomlEntry *line = &toml->items[i];
        if (!is_ours(line->table) || line->is_inline) continue;
        Str before = str_slice(edit->text, 0, line->start);
        bool follows_blank = str_ends(before, str_format(edit->arena, "\n%s", end.data));
        bool ends_file = !ends_line && line->end >= edit->text.len && str_ends(before, end);
        bool takes_line_end = line->kind == TOML_HEADER && (follows_blank || ends_file);
        size_t from = line->start - (takes_line_end ? end.len : 0);
        edit->text = str_splice(edit->arena, edit->text, from, line->end, S(""));
    }
}

static bool starts_winnow(Arena *arena, const Toml *toml) {
    const TomlEntry *arguments = toml_find(toml, S(TABLE ".args"));
    return arguments && arguments->items.count && str_is(arguments->items.items[0], "mcp") &&
           host_is_winnow(arena, toml_text(toml, S(TABLE ".command")));
}

bool edit_toml_server(Edit *edit, Error *err) {
    Toml toml;
    if (!toml_parse(edit->arena, edit->path, edit->text, &toml, err) || !check_form(edit, &toml, err)) return false;
    const TomlEntry *command = toml_find(&toml, S(TABLE ".command"));
    edit->found = starts_winnow(edit->arena, &toml);
    for (size_t i = 0; i < toml.count && !edit->found; i++) {
        if (is_ours(toml.items[i].table)) return edit_leave_server(edit, err);
    }
    if (command) edit->started = command->text;
    if (edit->remove) {
        remove_tables(edit, &toml);
    } else if (!command) {
        add_table(edit);
    } else if (!str_equal(edit->started, edit->program)) {
        size_t at = (size_t)(command->source.data - edit->text.data);
        edit->text =
            str_splice(edit->arena, edit->text, at, at + command->source.len, edit_quote(edit->arena, edit->program));
    }
    return true;
}
