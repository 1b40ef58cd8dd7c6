#include "data/read/csv.h"

#include "os/byte_set.h"

static bool fail(CsvReader *reader, size_t at, const char *problem) {
    reader->at = at;
    reader->problem = problem;
    return false;
}

static inline bool ends_cell(char c, char delimiter) { return c == delimiter || c == '\n' || c == '\r'; }

static bool read_quoted(CsvReader *reader, CsvCell *cell) {
    Str text = reader->text;
    size_t at = reader->at + 1;
    for (;; at++) {
        size_t quote = str_find_char(str_skip(text, at), '"');
        if (quote == STR_NONE) {
            reader->cut_short = true;
            return fail(reader, reader->at, "this quote is never closed");
        }
        at += quote + 1;
        if (at == text.len || ends_cell(text.data[at], reader->delimiter)) break;
        if (text.data[at] != '"') return fail(reader, at, "text after a closing quote; write a quote inside as \"\"");
    }
    *cell = (CsvCell){str_slice(text, reader->at + 1, at - 1), true};
    reader->at = at;
    return true;
}

/* Where bare cells can end, in one block of the text. */
typedef struct {
    ByteSet bytes;
    size_t start;
    uint64_t mask;
} CellEnds;

static CellEnds cell_ends_new(const CsvReader *reader) {
    CellEnds ends = {.start = reader->at};
    byte_set_add(&ends.bytes, reader->delimiter);
    byte_set_add(&ends.bytes, '\n');
    byte_set_add(&ends.bytes, '\r');
    ends.mask = byte_set_mask(&ends.bytes, str_skip(reader->text, reader->at));
    return ends;
}

static inline CsvCell read_bare(CsvReader *reader, CellEnds *ends) {
    size_t start = reader->at;
    size_t at = start;
    while (at - ends->start >= BYTE_SET_BLOCK || !(ends->mask >> (at - ends->start))) {
        ends->start = at = MAX(at, ends->start + BYTE_SET_BLOCK);
        ends->mask = byte_set_mask(&ends->bytes, str_skip(reader->text, at));
    }
    reader->at = at + (size_t)__builtin_ctzll(ends->mask >> (at - ends->start));
    return (CsvCell){{reader->text.data + start, reader->at - start}, false};
}

static bool accept(CsvReader *reader, char c) {
    bool found = reader->at < reader->text.len && reader->text.data[reader->at] == c;
    reader->at += found;
    return found;
}

bool csv_next(CsvReader *reader) {
    Str text = reader->text;
    reader->cells.count = 0;
    reader->problem = NULL;
    reader->cut_short = reader->at == text.len;
    if (reader->cut_short) return false;
    CellEnds ends = cell_ends_new(reader);
    for (bool more = !ends_cell(text.data[reader->at], '\n'); more; more = accept(reader, reader->delimiter)) {
        CsvCell cell;
        if (reader->at == text.len || text.data[reader->at] != '"' || reader->literal_quotes) {
            cell = read_bare(reader, &ends);
        } else if (!read_quoted(reader, &cell)) {
            return false;
        }
        vec_push(reader->arena, &reader->cells, cell);
    }
    accept(reader, '\r');
    reader->cut_short = !accept(reader, '\n') && reader->at == text.len;
    return true;
}

Str csv_cell_text(Arena *arena, CsvCell cell) {
    if (!cell.quoted || str_find_char(cell.text, '"') == STR_NONE) return cell.text;
    char *text = arena_bytes(arena, cell.text.len);
    size_t len = 0;
    for (size_t i = 0; i < cell.text.len; i += cell.text.data[i] == '"' ? 2 : 1) text[len++] = cell.text.data[i];
    return (Str){text, len};
}

void csv_add_cell(Buf *out, Str text, char delimiter, bool quote) {
    for (size_t i = 0; i < text.len && !quote; i++) quote = ends_cell(text.data[i], delimiter) || text.data[i] == '"';
    if (!quote) {
        buf_add(out, text);
        return;
    }
    char *start = buf_reserve(out, 2 * text.len + 2);
    char *at = start;
    *at++ = '"';
    for (size_t i = 0; i < text.len; i++) {
        if (text.data[i] == '"') *at++ = '"';
        *at++ = text.data[i];
    }
    *at++ = '"';
    out->len += (size_t)(at - start);
}
