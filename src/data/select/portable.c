#include "data/select/portable.h"

#include "base/text/path.h"
#include "data/encodings/records.h"

/* Python refuses to read a longer integer. */
enum { INTEGER_DIGITS_MAX = 4300 };

static bool has_carriage_return(Arena *arena, const Json *node) {
    return node->type == JSON_STRING && str_find_char(json_source(node), '\\') != STR_NONE &&
           str_find_char(json_text(arena, node), '\r') != STR_NONE;
}

static const char *grid_obstacle(Arena *arena, const Document *document) {
    const Json *root = document_root(document);
    if (document->dialect.delimiter != document->dialect.kind->delimiter)
        return "another delimiter than its extension's";
    if (document->dialect.literal_quotes) return "quotes that are not quoting";
    if (document->dialect.no_header) return "no header";
    if (root->type != JSON_ARRAY) return "rows above its header";
    if (!records_uniform(arena, root)) return "blank or ragged rows, or a column name used twice";
    static const char CARRIAGE_RETURN[] = "a carriage return inside a cell";
    JSON_EACH (row, root) {
        MEMBER_EACH (cell, row) {
            if (row == root + 1 && has_carriage_return(arena, cell.key)) return CARRIAGE_RETURN;
            if (cell.value->type == JSON_NULL) return "both quoted and bare empty cells";
            if (has_carriage_return(arena, cell.value)) return CARRIAGE_RETURN;
        }
    }
    return NULL;
}

static bool has_other_line_ends(Str text) {
    if (str_contains(text, S("\xE2\x80\xA8")) || str_contains(text, S("\xE2\x80\xA9")) ||
        str_contains(text, S("\xC2\x85"))) {
        return true;
    }
    for (size_t at; (at = str_find_char(text, '\r')) != STR_NONE; text = str_skip(text, at + 1)) {
        if (at + 1 < text.len && text.data[at + 1] != '\n') return true;
    }
    return false;
}

const char *portability_obstacle(const Document *document, Str name) {
    const Json *root = document_root(document);
    if (!str_equal_caseless(path_extension(name), str_from(document->dialect.kind->name))) return "this extension";
    if (document->dialect.utf16) return "UTF-16 text";
    if (document->dialect.windows_1252) return "Windows-1252 text";
    if (document->dialect.delimiter) {
        Arena scratch = {0};
        const char *obstacle = grid_obstacle(&scratch, document);
        arena_free(&scratch);
        return obstacle;
    }
    if (document->dialect.kind->by_line && has_other_line_ends(document->text)) return "line separators other than LF";
    for (const Json *node = root; node < root + root->span; node++) {
        if (node->type == JSON_NUMBER && node->len > INTEGER_DIGITS_MAX) return "a number of over 4,300 digits";
    }
    return NULL;
}
