#include "code/tree/notebook.h"

#include "base/buf.h"
#include "base/json/json.h"
#include "base/text/path.h"

typedef struct {
    Arena *arena;
    const char *read; /* how far the file's lines are counted */
    size_t file_line;
    size_t out_line;
    Buf out;
} Writer;

static void add_source(Writer *writer, const Json *string, bool is_code) {
    for (; writer->read < string->start; writer->read++) writer->file_line += *writer->read == '\n';
    for (; writer->out_line < writer->file_line; writer->out_line++) buf_add_char(&writer->out, '\n');
    Str rest = json_text(writer->arena, string);
    for (Str line; str_next_line(&rest, &line); writer->out_line++) {
        bool comment = !is_code || str_starts(line, S("%")) || str_starts(line, S("!"));
        buf_format(&writer->out, "%s%.*s\n", comment ? "# " : "", STR_ARG(line));
    }
}

Str notebook_source(Arena *arena, Str text) {
    const Json *notebook;
    Error ignored;
    if (!json_parse(arena, S(""), text, &notebook, &ignored)) return text;
    Writer writer = {.arena = arena, .read = text.data};
    const Json *cells = json_get(notebook, "cells");
    if (!json_is(cells, JSON_ARRAY)) return text;
    JSON_EACH (cell, cells) {
        const Json *source = json_get(cell, "source");
        bool is_code = str_is(json_text(arena, json_get(cell, "cell_type")), "code");
        if (json_is(source, JSON_STRING)) add_source(&writer, source, is_code);
        JSON_EACH (line, source) add_source(&writer, line, is_code);
    }
    return buf_finish(&writer.out, arena);
}

bool path_is_notebook(Str path) { return str_is(path_extension(path), "ipynb"); }
