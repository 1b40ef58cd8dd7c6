#include "data/stream/grid_rows.h"

#include <math.h>

#include "base/limits.h"
#include "base/text/utf8.h"

/* The limits on a row keep the memory bounded. */
enum { WINDOW_BYTES = 256 << 10, CELLS_MAX = 100000, ABRIDGED_CELL_BYTES = 100, ABRIDGED_BYTES = 900 };

static bool read_record(GridRows *rows, bool *found) {
    Stream *stream = &rows->stream;
    CsvReader *csv = &rows->csv;
    if (rows->scratch.blocks) arena_free(&rows->scratch);
    /* Early, so that the last row is known to be the last. */
    if (!stream->ended && stream_left(stream) < WINDOW_BYTES / 8 && !stream_fill(stream, WINDOW_BYTES, rows->err))
        return false;
    for (;;) {
        csv->text = stream->text;
        csv->at = stream->at;
        *found = csv_next(csv);
        if (csv->cells.count > CELLS_MAX)
            return stream_error(stream, stream->at, "a row of over 100,000 cells", rows->err);
        if (!csv->cut_short || stream->ended) break;
        if (stream_left(stream) >= LIMIT_PREVIEW_ROW_BYTES)
            return stream_error(stream, stream->at, "a row of over 16 MB; is a quote left open?", rows->err);
        if (!stream_fill(stream, stream_left(stream) + WINDOW_BYTES, rows->err)) return false;
    }
    stream->at = csv->at;
    return !csv->problem || stream_error(stream, csv->at, csv->problem, rows->err);
}

static bool next_record(GridRows *rows, bool *found) {
    if (read_record(rows, found)) return true;
    if (rows->err->kind == ERROR_INPUT)
        rows->source->was_misread = dialect_retry_with_literal_quotes(&rows->source->dialect);
    return false;
}

/* One cell is too little for a detector, so bytes that are not UTF-8 are read as `select` reads them. */
Str grid_rows_text(GridRows *rows, size_t column) {
    if (column >= rows->csv.cells.count) return S("");
    CsvCell cell = rows->csv.cells.items[column];
    Str text = csv_cell_text(&rows->scratch, cell);
    if (rows->is_padded && !cell.quoted) text = str_trim(text);
    if (utf8_valid_length(text) == text.len) return text;
    Buf converted = {0};
    text_convert(CHARSET_WESTERN, &text, false, &converted);
    return buf_finish(&converted, &rows->scratch);
}

CellSort grid_rows_sort(GridRows *rows, size_t column, Str text, Str *number) {
    *number = text;
    if (!rows->source->sheet.len || !text.len)
        return cell_sort(&rows->scratch, text, rows->shape.decimal_comma, number);
    if (rows->csv.cells.items[column].quoted) {
        CellSort sort = cell_sort_of_text(text);
        return sort == CELL_BOOLEAN ? CELL_WORDS : sort;
    }
    return cell_sort(&rows->scratch, text, false, number);
}

void grid_rows_add_abridged(GridRows *rows, Buf *out) {
    for (size_t i = 0; i < rows->csv.cells.count; i++) {
        if (i) buf_add_char(out, rows->csv.delimiter);
        Str text = grid_rows_text(rows, i);
        bool is_last = out->len > ABRIDGED_BYTES;
        Str kept = is_last ? S("") : utf8_truncate(text, ABRIDGED_CELL_BYTES);
        if (is_last || kept.len < text.len) kept = str_format(&rows->scratch, "%.*s…", STR_ARG(kept));
        csv_add_cell(out, kept, rows->csv.delimiter, false);
        if (is_last) break;
    }
}

/* A spreadsheet saves an empty row as delimiters alone. A quoted empty cell is a value. */
static bool is_blank_from(const CsvReader *csv, size_t column) {
    for (size_t i = column; i < csv->cells.count; i++) {
        if (csv->cells.items[i].quoted || str_trim(csv->cells.items[i].text).len) return false;
    }
    return true;
}

static bool is_at_last_row(const GridRows *rows) {
    if (!rows->stream.ended) return false;
    Str rest = str_skip(rows->stream.text, rows->stream.at);
    while (rest.len && (rest.data[0] == rows->csv.delimiter || ascii_is_space(rest.data[0]))) rest = str_skip(rest, 1);
    return !rest.len;
}

static bool is_called_total(GridRows *rows) {
    for (size_t i = 0; i < rows->csv.cells.count; i++) {
        Str text = str_trim(grid_rows_text(rows, i));
        text = str_lower(&rows->scratch, str_slice(text, 0, str_find_char(text, ':')));
        if (str_is(text, "grand total") || str_among(text, "total totals sum summe gesamt totale totaal")) return true;
    }
    return false;
}

typedef struct {
    double total;
    size_t count;
} Sum;

/* Whether a cell of the last row is the sum of several above it, but for rounding. It takes a pass of its own, which
 * only a file that ends in such a label pays for. */
static bool last_row_adds_up(GridRows *rows, bool *adds_up) {
    GridRows again;
    bool ok = grid_rows_open(&again, rows->source, rows->err);
    Sum *sums = ARENA_NEW(&again.arena, Sum, again.names.count);
    again.adds_totals = true;
    for (bool found = true; ok && found;) {
        ok = grid_rows_next(&again, &found);
        bool is_last = is_at_last_row(&again);
        for (size_t i = 0; ok && found && i < again.names.count; i++) {
            Str number;
            if (!cell_is_number(grid_rows_sort(&again, i, grid_rows_text(&again, i), &number))) continue;
            double value = number_value(number);
            *adds_up |= is_last && sums[i].count > 1 && fabs(value - sums[i].total) <= fabs(sums[i].total) / 100;
            sums[i].total += value;
            sums[i].count++;
        }
    }
    grid_rows_close(&again);
    return ok;
}

bool grid_rows_next(GridRows *rows, bool *found) {
    *found = rows->is_pending;
    rows->is_pending = false;
    if (*found) return true;
    do {
        if (!next_record(rows, found)) return false;
    } while (*found && is_blank_from(&rows->csv, 0));
    if (!*found) return true;
    /* A spreadsheet's sums would pass for the largest values, and double every sum. */
    bool is_total = false;
    bool may_be_total = is_at_last_row(rows) && !rows->adds_totals && !rows->source->header.is_given;
    if (may_be_total && is_called_total(rows) && !last_row_adds_up(rows, &is_total)) return false;
    if (is_total) {
        grid_rows_add_abridged(rows, &rows->total_row);
        *found = false;
    } else if (rows->csv.cells.count != rows->names.count) {
        rows->ragged_rows++;
        rows->overlong_rows += !is_blank_from(&rows->csv, rows->names.count);
    }
    return true;
}

static void read_names(GridRows *rows) {
    size_t width = rows->csv.cells.count;
    size_t spaced = 0;
    if (rows->shape.has_row_names) vec_push(&rows->arena, &rows->names, S("row_name"));
    for (size_t i = 0; i < width; i++) {
        Str cell = grid_rows_text(rows, i);
        Str name = rows->shape.no_header ? str_format(&rows->scratch, "%zu", i + 1) : str_trim(cell);
        spaced += i && str_starts(cell, S(" "));
        vec_push(&rows->arena, &rows->names, str_copy(&rows->arena, name));
    }
    rows->is_padded = spaced && spaced + 1 == width;
}

static void take_given_header(GridRows *rows) {
    size_t number = rows->source->header.number;
    rows->shape.no_header = !number;
    rows->shape.units_row = rows->shape.has_row_names = false;
    /* A sheet's text starts with a line of ours. */
    rows->shape.rows_above = (number ? number - 1 : 0) + (rows->source->sheet.len > 0);
}

bool grid_rows_open(GridRows *rows, Source *source, Error *err) {
    *rows = (GridRows){.source = source, .err = err};
    if (!stream_open(&rows->stream, source->input, err) || !stream_fill(&rows->stream, WINDOW_BYTES, err)) return false;
    rows->shape = csv_sniff(rows->stream.text, &source->dialect);
    if (source->header.is_given) take_given_header(rows);
    rows->csv = (CsvReader){
        .arena = &rows->arena, .delimiter = rows->shape.delimiter, .literal_quotes = source->dialect.literal_quotes};
    bool found = true;
    for (size_t i = 0; found && i <= rows->shape.rows_above; i++) {
        if (!next_record(rows, &found)) return false;
    }
    const char *lack = source->header.number > 1 ? "the file ends before the header's row" : "the file is empty";
    if (!found) return stream_error(&rows->stream, 0, lack, err);
    if (source->sheet.len) {
        /* Its first line only names the delimiter. */
        rows->shape.rows_above--;
        rows->shape.decimal_comma = false;
    }
    read_names(rows);
    rows->is_pending = rows->shape.no_header;
    if (!rows->shape.units_row) return true;
    if (!next_record(rows, &found)) return false;
    grid_rows_add_abridged(rows, &rows->units_row);
    return true;
}

void grid_rows_close(GridRows *rows) {
    stream_close(&rows->stream);
    buf_free(&rows->units_row);
    buf_free(&rows->total_row);
    arena_free(&rows->scratch);
    arena_free(&rows->arena);
}
