#include "data/read/grid.h"

#include "base/text/text.h"
#include "data/read/csv.h"
#include "data/read/csv_shape.h"
#include "data/read/spelling.h"
#include "os/byte_set.h"

/* Comparing a sidecar spells out the header for every row. This bounds that, in times the file's size. */
enum { EXPANSION_MAX = 100, EXPANSION_FREE_BYTES = 16 << 20 };

typedef struct {
    Arena *arena;
    Document *document;
    CsvReader csv;
    char *copy;         /* of the text, one byte on, in which each plain cell is given quotes where it stands */
    size_t plain_until; /* no cell has anything to escape from the last one read up to here */
    ByteSet escaped;
    bool has_nulls;
    Buf spelled;
    VEC(Json) names;
    size_t spelled_name_bytes;
    bool has_bare_empty_name;
    size_t full_rows;
    size_t ragged_rows;
} GridReader;

static Str spell_apart(GridReader *reader, CsvCell cell) {
    reader->spelled.len = 0;
    spelling_add_string(&reader->spelled, csv_cell_text(reader->arena, cell));
    return str_copy(reader->arena, buf_str(&reader->spelled));
}

/* The quotes go over the delimiters or line ends round the cell, so neighbours share one. */
static inline Str spell(GridReader *reader, CsvCell cell) {
    Str text = reader->csv.text;
    size_t start = (size_t)(cell.text.data - text.data);
    if (cell.quoted) {
        reader->document->dialect.quoted_empties |= !cell.text.len;
        if (spelling_plain_length(cell.text) < cell.text.len) return spell_apart(reader, cell);
    } else if (start + cell.text.len > reader->plain_until) {
        reader->plain_until = start + byte_set_find(&reader->escaped, str_skip(text, start));
        if (start + cell.text.len > reader->plain_until) return spell_apart(reader, cell);
    }
    reader->copy[start] = reader->copy[start + cell.text.len + 1] = '"';
    return (Str){reader->copy + start, cell.text.len + 2};
}

/* What may need an escape, less what cannot be inside a bare cell. */
static ByteSet escaped_in_bare_cells(char delimiter) {
    ByteSet set = {0};
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        char c = (char)byte;
        if (!spelling_plain_length((Str){&c, 1}) && c != delimiter && c != '\n' && c != '\r') byte_set_add(&set, c);
    }
    return set;
}

static void add_row(GridReader *reader, bool named) {
    JsonTape *tape = &reader->document->tape;
    size_t row = json_tape_add(tape, named ? JSON_ROW : JSON_ARRAY, S(""));
    if (named) {
        tape->nodes[row].keys = reader->names.items;
        tape->nodes[row].len = (uint32_t)reader->spelled_name_bytes;
    }
    for (size_t i = 0; i < reader->csv.cells.count; i++) {
        CsvCell cell = reader->csv.cells.items[i];
        if (cell.quoted || cell.text.len) {
            json_tape_add(tape, JSON_STRING, spell(reader, cell));
        } else {
            json_tape_add(tape, JSON_NULL, S("null"));
            reader->has_nulls = true;
        }
    }
    json_tape_close(tape, row);
}

static void read_above(GridReader *reader, size_t count) {
    JsonTape *tape = &reader->document->tape;
    json_tape_add(tape, JSON_OBJECT, S(""));
    json_tape_add(tape, JSON_STRING, S("\"" GRID_ABOVE "\""));
    size_t above = json_tape_add(tape, JSON_ARRAY, S(""));
    for (size_t i = 0; i < count && csv_next(&reader->csv); i++) add_row(reader, false);
    json_tape_close(tape, above);
    json_tape_add(tape, JSON_STRING, S("\"" GRID_ROWS "\""));
    vec_push(reader->arena, &reader->document->notes,
             str_format(reader->arena, "%zu row%s above the header", count, plural(count)));
}

static void read_header(GridReader *reader) {
    bool numbered = reader->document->dialect.no_header;
    size_t start = reader->csv.at;
    if (!csv_next(&reader->csv)) return;
    if (numbered) {
        reader->csv.at = start;
        vec_push(reader->arena, &reader->document->notes, S("no header: the columns are numbered"));
    }
    for (size_t i = 0; i < reader->csv.cells.count; i++) {
        CsvCell cell = reader->csv.cells.items[i];
        Str name = numbered ? str_format(reader->arena, "\"%zu\"", i + 1) : spell(reader, cell);
        reader->has_bare_empty_name |= !numbered && !cell.quoted && !cell.text.len;
        reader->spelled_name_bytes += name.len;
        vec_push(reader->arena, &reader->names,
                 (Json){.start = name.data, .len = (uint32_t)name.len, .span = 1, .type = JSON_STRING});
    }
}

static void note_ragged(GridReader *reader, size_t at) {
    size_t cells = reader->csv.cells.count;
    size_t line;
    size_t column;
    if (!cells || reader->ragged_rows++) return;
    text_position(reader->csv.text, at, &line, &column);
    vec_push(reader->arena, &reader->document->notes,
             str_format(reader->arena, "line %zu has %zu cell%s, the header has %zu", line, cells, plural(cells),
                        reader->names.count));
}

static void read_rows(GridReader *reader) {
    JsonTape *tape = &reader->document->tape;
    size_t rows = json_tape_add(tape, JSON_ARRAY, S(""));
    for (size_t at = reader->csv.at; csv_next(&reader->csv); at = reader->csv.at) {
        bool full = reader->names.count && reader->csv.cells.count == reader->names.count;
        add_row(reader, full);
        reader->full_rows += full;
        if (!full) note_ragged(reader, at);
    }
    json_tape_close(tape, rows);
}

static void nulls_to_strings(JsonTape *tape) {
    for (Json *node = tape->nodes; node < tape->nodes + tape->count; node++) {
        if (node->type == JSON_NULL) *node = (Json){.start = "\"\"", .len = 2, .span = 1, .type = JSON_STRING};
    }
}

/* Why the value would not hold the whole header, or NULL. */
static const char *header_problem(const GridReader *reader) {
    if (!reader->full_rows) {
        return reader->ragged_rows ? "no row has as many cells as the header" : "the header has no rows under it";
    }
    if (reader->has_bare_empty_name && reader->document->dialect.quoted_empties) {
        return "the header has a bare empty cell, and the file has quoted ones";
    }
    size_t allowed = reader->csv.text.len * EXPANSION_MAX + EXPANSION_FREE_BYTES;
    size_t name_bytes = reader->spelled_name_bytes - 2 * reader->names.count; /* less their quotes */
    return name_bytes > allowed / reader->full_rows ? "the first row is too long to be a header" : NULL;
}

static bool read_grid(Arena *arena, Str name, Document *document, Error *err) {
    CsvShape shape = csv_sniff(document->text, &document->dialect);
    GridReader reader = {.arena = arena,
                         .document = document,
                         .copy = arena_bytes(arena, document->text.len + 2),
                         .escaped = escaped_in_bare_cells(shape.delimiter),
                         .csv = {.arena = arena,
                                 .text = document->text,
                                 .delimiter = shape.delimiter,
                                 .literal_quotes = document->dialect.literal_quotes}};
    memcpy(reader.copy + 1, document->text.data, document->text.len);
    if (shape.delimiter != document->dialect.delimiter) {
        Str shown = shape.delimiter == '\t' ? S("tabs") : str_format(arena, "'%c'", shape.delimiter);
        vec_push(arena, &document->notes, str_format(arena, "cells are separated by %s", shown.data));
    }
    document->dialect.delimiter = shape.delimiter;
    document->dialect.no_header = shape.no_header;
    if (shape.rows_above) read_above(&reader, shape.rows_above);
    if (!reader.csv.problem) read_header(&reader);
    if (!reader.csv.problem) {
        read_rows(&reader);
        json_tape_close(&document->tape, 0);
    }
    buf_free(&reader.spelled);
    if (reader.csv.problem) return document_error(name, document->text, reader.csv.at, reader.csv.problem, err);
    const char *problem = header_problem(&reader);
    document->declined = problem != NULL;
    if (problem) vec_push(arena, &document->notes, str_format(arena, "left alone: %s", problem));
    if (reader.has_nulls && !document->dialect.quoted_empties) nulls_to_strings(&document->tape);
    return true;
}

bool grid_read(Arena *arena, Str name, Document *document, Error *err) {
    Dialect dialect = document->dialect;
    if (read_grid(arena, name, document, err)) return true;
    if (!dialect_retry_with_literal_quotes(&dialect)) return false;
    document->dialect = dialect;
    document->tape.count = document->notes.count = 0;
    vec_push(arena, &document->notes, S("quotes are read as plain characters"));
    return read_grid(arena, name, document, err);
}

/* `names` writes an object's keys in place of its values. */
static bool write_row(const Dialect *dialect, const Json *row, bool names, Buf *out) {
    Arena scratch = {0};
    bool ok = row->type >= JSON_ARRAY;
    JSON_EACH (child, row) {
        const Json *cell = child + (row->type == JSON_OBJECT && !names);
        Str text = json_text(&scratch, cell);
        ok &= cell->type == JSON_STRING || cell->type == JSON_NULL;
        if (child != row + 1) buf_add_char(out, dialect->delimiter);
        if (dialect->literal_quotes) {
            buf_add(out, text);
        } else {
            csv_add_cell(out, text, dialect->delimiter,
                         dialect->quoted_empties && cell->type == JSON_STRING && !text.len);
        }
    }
    buf_add_char(out, '\n');
    arena_free(&scratch);
    return ok;
}

static bool write_rows(const Dialect *dialect, const Json *rows, Buf *out) {
    if (!json_is(rows, JSON_ARRAY)) return false;
    JSON_EACH (row, rows) {
        if (!write_row(dialect, row, false, out)) return false;
    }
    return true;
}

bool grid_write(const Document *document, Buf *out) {
    const Dialect *dialect = &document->dialect;
    const Json *above = json_get(document_root(document), GRID_ABOVE);
    const Json *rows = document_rows(document);
    if (!json_is(rows, JSON_ARRAY) || (above && !write_rows(dialect, above, out))) return false;
    JSON_EACH (row, rows) {
        if (row->type != JSON_OBJECT) continue;
        return (dialect->no_header || write_row(dialect, row, true, out)) && write_rows(dialect, rows, out);
    }
    return false;
}
