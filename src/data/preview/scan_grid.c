#include "base/limits.h"
#include "base/text/utf8.h"
#include "data/preview/scan.h"
#include "data/read/csv.h"
#include "data/read/csv_shape.h"
#include "data/read/figures.h"
#include "os/charsets.h"

/* The limits on a row keep the memory bounded. */
enum { WINDOW_BYTES = 256 << 10, CELLS_MAX = 100000, SAMPLE_CELL_BYTES = 100, SAMPLE_BYTES = 900 };

typedef struct {
    Stream *stream;
    CsvShape shape;
    CsvReader csv;
    Arena scratch; /* for one row */
    Error *err;
} Scanner;

/* `*found` is false at the end of the file. */
static bool next_row(Scanner *scanner, bool *found) {
    Stream *stream = scanner->stream;
    CsvReader *csv = &scanner->csv;
    arena_free(&scanner->scratch);
    /* Early, so that the last row is known to be the last. */
    if (!stream->ended && stream_left(stream) < WINDOW_BYTES / 8 && !stream_fill(stream, WINDOW_BYTES, scanner->err))
        return false;
    for (;;) {
        csv->text = stream->text;
        csv->at = stream->at;
        *found = csv_next(csv);
        if (csv->cells.count > CELLS_MAX)
            return stream_error(stream, stream->at, "a row of over 100,000 cells", scanner->err);
        if (!csv->cut_short || stream->ended) break;
        if (stream_left(stream) >= LIMIT_PREVIEW_ROW_BYTES) {
            return stream_error(stream, stream->at, "a row of over 16 MB; is a quote left open?", scanner->err);
        }
        if (!stream_fill(stream, stream_left(stream) + WINDOW_BYTES, scanner->err)) return false;
    }
    stream->at = csv->at;
    return !csv->problem || stream_error(stream, csv->at, csv->problem, scanner->err);
}

/* A preview is lossy anyway, so bytes that are not UTF-8 may be guessed at. One cell is too little for a detector, so
 * they are read as `select` reads them. */
static Str cell_text(Scanner *scanner, size_t index) {
    Str text = csv_cell_text(&scanner->scratch, scanner->csv.cells.items[index]);
    if (utf8_valid_length(text) == text.len) return text;
    Buf converted = {0};
    text_convert(CHARSET_WESTERN, &text, false, &converted);
    return buf_finish(&converted, &scanner->scratch);
}

static void add_sample(Scanner *scanner, Buf *out) {
    for (size_t i = 0; i < scanner->csv.cells.count; i++) {
        if (i) buf_add_char(out, scanner->csv.delimiter);
        Str text = cell_text(scanner, i);
        Str kept = out->len > SAMPLE_BYTES ? S("") : utf8_truncate(text, SAMPLE_CELL_BYTES);
        bool is_last = out->len > SAMPLE_BYTES;
        if (is_last || kept.len < text.len) kept = str_format(&scanner->scratch, "%.*s…", STR_ARG(kept));
        csv_add_cell(out, kept, scanner->csv.delimiter, false);
        if (is_last) break;
    }
}

static void add_row(Scanner *scanner, Node *row) {
    Buf *sample = samples_offer(&row->samples);
    if (sample) add_sample(scanner, sample);
    stats_add_object(&row->stats);
    Node *column = row->first_child;
    for (size_t i = 0; column && i < scanner->csv.cells.count; i++, column = column->next) {
        Str text = str_trim(cell_text(scanner, i));
        Str number;
        if (figures_read(&scanner->scratch, text, scanner->shape.decimal_comma, &number)) {
            stats_add_scalar(&column->stats, VALUE_NUMBER, number);
        } else {
            stats_add_scalar(&column->stats, text.len ? VALUE_STRING : VALUE_EMPTY, text);
        }
    }
}

/* A spreadsheet saves an empty row as delimiters alone. A quoted empty cell is a value. */
static bool is_blank_row(const CsvReader *csv) {
    for (size_t i = 0; i < csv->cells.count; i++) {
        if (csv->cells.items[i].quoted || str_trim(csv->cells.items[i].text).len) return false;
    }
    return true;
}

static bool is_at_last_row(const Scanner *scanner) {
    Str rest = str_skip(scanner->stream->text, scanner->stream->at);
    while (rest.len && (rest.data[0] == scanner->csv.delimiter || ascii_is_space(rest.data[0])))
        rest = str_skip(rest, 1);
    return !rest.len && scanner->stream->ended;
}

static bool says_total(Arena *arena, Str text) {
    text = str_lower(arena, str_slice(text, 0, str_find_char(text, ':')));
    return str_is(text, "grand total") || str_among(text, "total totals sum summe gesamt totale totaal");
}

/* A spreadsheet's sums would pass for the largest values. */
static bool is_total_row(Scanner *scanner, const Node *row) {
    bool has_label = false;
    bool has_sum = false;
    const Node *column = row->first_child;
    for (size_t i = 0; column && i < scanner->csv.cells.count; i++, column = column->next) {
        Str text = str_trim(cell_text(scanner, i));
        Str number;
        has_label |= says_total(&scanner->scratch, text);
        has_sum |= figures_read(&scanner->scratch, text, scanner->shape.decimal_comma, &number) &&
                   stats_add_up_to(&column->stats, number);
    }
    return has_label && has_sum;
}

static bool scan_rows(Scanner *scanner, Scan *scan) {
    Node *row = shape_items(&scan->shape, scan->shape.root);
    bool found = true;
    for (size_t i = 0; found && i <= scan->rows_above; i++) {
        if (!next_row(scanner, &found)) return false;
    }
    if (!found) return stream_error(scanner->stream, 0, "the file is empty", scanner->err);
    size_t width = scanner->csv.cells.count;
    for (size_t i = 0; i < width; i++) {
        Str name = scanner->shape.no_header ? str_format(&scanner->scratch, "%zu", i + 1) : cell_text(scanner, i);
        shape_add_column(&scan->shape, row, str_trim(name));
    }
    if (scanner->shape.no_header) add_row(scanner, row);
    if (scanner->shape.units_row) {
        if (!next_row(scanner, &found)) return false;
        add_sample(scanner, &scan->units_row);
    }
    while (found) {
        if (!next_row(scanner, &found)) return false;
        if (!found || is_blank_row(&scanner->csv)) continue;
        if (is_at_last_row(scanner) && is_total_row(scanner, row)) {
            add_sample(scanner, &scan->total_row);
        } else {
            scan->ragged_rows += scanner->csv.cells.count != width;
            add_row(scanner, row);
        }
    }
    stats_add_array(&scan->shape.root->stats, row->stats.total);
    return true;
}

bool scan_grid(Stream *stream, Scan *scan, Error *err) {
    if (!stream_fill(stream, WINDOW_BYTES, err)) return false;
    CsvShape shape = csv_sniff(stream->text, &scan->dialect);
    Arena cells = {0};
    Scanner scanner = {stream,
                       shape,
                       {.arena = &cells, .delimiter = shape.delimiter, .literal_quotes = scan->dialect.literal_quotes},
                       .err = err};
    scan->dialect.delimiter = shape.delimiter;
    scan->dialect.no_header = shape.no_header;
    scan->rows_above = shape.rows_above;
    scan->decimal_comma = shape.decimal_comma;
    bool ok = scan_rows(&scanner, scan);
    arena_free(&scanner.scratch);
    arena_free(&cells);
    return ok;
}
