#include "data/csv.h"

#include "data/byte_set.h"

enum { SNIFF_RECORDS = 200, TITLE_RECORDS_MAX = 30 };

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
        if (reader->at == text.len || text.data[reader->at] != '"') {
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

typedef struct {
    size_t width;
    bool lone; /* nothing after its first cell */
} RecordShape;

/* How well one delimiter explains a file's first records. */
typedef struct {
    RecordShape records[SNIFF_RECORDS];
    size_t count;
    size_t width;    /* the commonest, blank lines aside */
    size_t agreeing; /* records of that width */
    size_t filled;   /* records that are not blank, or could not be read */
} Trial;

static void try_delimiter(Str text, char delimiter, Trial *trial) {
    Arena scratch = {0};
    CsvReader reader = {.arena = &scratch, .text = text, .delimiter = delimiter};
    *trial = (Trial){0};
    while (trial->count < SNIFF_RECORDS && csv_next(&reader)) {
        RecordShape record = {reader.cells.count, true};
        for (size_t i = 1; i < record.width; i++) record.lone &= !reader.cells.items[i].text.len;
        trial->records[trial->count++] = record;
        trial->filled += record.width > 0;
    }
    trial->filled += reader.problem != NULL;
    for (size_t i = 0; i < trial->count; i++) {
        size_t width = trial->records[i].width;
        size_t agreeing = 0;
        for (size_t k = i; width && width != trial->width && k < trial->count; k++) {
            agreeing += trial->records[k].width == width;
        }
        if (agreeing <= trial->agreeing) continue;
        trial->agreeing = agreeing;
        trial->width = width;
    }
    arena_free(&scratch);
}

static bool is_better(const Trial *trial, const Trial *best) {
    if (trial->width < 2 || 2 * trial->agreeing <= trial->filled) return false;
    if (best->width < 2) return true;
    return trial->agreeing != best->agreeing ? trial->agreeing > best->agreeing : trial->width > best->width;
}

/* A title is much narrower than the table, or is one cell that a spreadsheet has padded. */
static size_t count_titles(const Trial *trial, size_t from) {
    for (size_t i = from; i < MIN(trial->count, TITLE_RECORDS_MAX); i++) {
        RecordShape record = trial->records[i];
        bool is_title = trial->width < 2 ? !record.width : record.lone || 2 * record.width <= trial->width;
        if (!is_title) return i;
    }
    return from;
}

CsvShape csv_sniff(Str text, char usual) {
    Trial best;
    Trial trial;
    Str rest = text;
    Str line = S("");
    str_next_line(&rest, &line);
    if (line.len == 5 && str_equal_caseless(str_slice(line, 0, 4), S("sep=")) && line.data[4] &&
        strchr(CSV_DELIMITERS, line.data[4])) {
        try_delimiter(text, line.data[4], &best);
        return (CsvShape){line.data[4], count_titles(&best, 1)};
    }
    char chosen = usual;
    try_delimiter(text, usual, &best);
    for (const char *delimiter = CSV_DELIMITERS; *delimiter; delimiter++) {
        if (*delimiter == usual) continue;
        try_delimiter(text, *delimiter, &trial);
        if (!is_better(&trial, &best)) continue;
        best = trial;
        chosen = *delimiter;
    }
    return (CsvShape){chosen, count_titles(&best, 0)};
}
