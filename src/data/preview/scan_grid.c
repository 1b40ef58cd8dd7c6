#include "data/preview/scan.h"
#include "data/stream/grid_rows.h"

/* Which columns are codes is first told from this much. A column that proves otherwise costs one more pass. */
enum { TRIAL_BYTES = 256 << 10 };

typedef struct {
    Census census;
    bool is_codes; /* so that 52e1034 is not counted as a number */
} ColumnGuess;

typedef struct {
    Arena arena;
    ColumnGuess *columns;
    size_t count;
} Guesses;

static void add_cell(GridRows *rows, size_t index, ColumnGuess *guess, Stats *stats) {
    Str number;
    Str text = grid_rows_text(rows, index);
    CellSort sort = grid_rows_sort(rows, index, text, &number);
    guess->census.of_sort[sort]++;
    if (cell_is_number(sort) && !guess->is_codes) {
        stats_add_scalar(stats, VALUE_NUMBER, number);
    } else {
        stats_add_scalar(stats, sort == CELL_BLANK ? VALUE_EMPTY : VALUE_STRING, str_trim(text));
    }
}

static void add_row(GridRows *rows, Node *row, Guesses *guesses) {
    Buf *sample = samples_offer(&row->samples);
    if (sample) grid_rows_add_abridged(rows, sample);
    stats_add_object(&row->stats);
    Node *column = row->first_child;
    for (size_t i = 0; column && i < MIN(rows->csv.cells.count, guesses->count); i++, column = column->next)
        add_cell(rows, i, &guesses->columns[i], &column->stats);
}

static bool add_rows(GridRows *rows, Scan *scan, Guesses *guesses, uint64_t until) {
    Node *row = shape_items(&scan->shape, scan->shape.root);
    if (guesses->count != rows->names.count) {
        guesses->count = rows->names.count;
        guesses->columns = ARENA_NEW(&guesses->arena, ColumnGuess, guesses->count);
    }
    for (size_t i = 0; i < rows->names.count; i++) shape_add_column(&scan->shape, row, rows->names.items[i]);
    while (stream_offset(&rows->stream) < until) {
        bool found;
        if (!grid_rows_next(rows, &found)) return false;
        if (!found) break;
        add_row(rows, row, guesses);
    }
    stats_add_array(&scan->shape.root->stats, row->stats.total);
    return true;
}

static bool scan_until(Scan *scan, Guesses *guesses, uint64_t until, Error *err) {
    GridRows rows;
    scan_free(scan);
    *scan = (Scan){.shape = shape_new(), .source = scan->source, .dialect = scan->dialect};
    bool ok = grid_rows_open(&rows, scan->source, err) && add_rows(&rows, scan, guesses, until);
    scan->dialect.utf16 = text_is_utf16(rows.stream.encoding);
    scan->dialect.delimiter = rows.shape.delimiter;
    scan->dialect.no_header = rows.shape.no_header;
    scan->rows_above = rows.shape.rows_above;
    scan->decimal_comma = rows.shape.decimal_comma;
    scan->ragged_rows = rows.ragged_rows;
    buf_add(&scan->units_row, buf_str(&rows.units_row));
    buf_add(&scan->total_row, buf_str(&rows.total_row));
    grid_rows_close(&rows);
    return ok;
}

/* True if the last pass counted numbers wrongly. */
static bool revise(Guesses *guesses) {
    bool was_wrong = false;
    for (size_t i = 0; i < guesses->count; i++) {
        ColumnGuess *guess = &guesses->columns[i];
        const size_t *count = guess->census.of_sort;
        bool is_codes = census_shows_codes(&guess->census);
        was_wrong |= is_codes != guess->is_codes && count[CELL_WHOLE] + count[CELL_FRACTION] + count[CELL_POWER];
        *guess = (ColumnGuess){.is_codes = is_codes};
    }
    return was_wrong;
}

bool scan_grid(Scan *scan, Error *err) {
    Guesses guesses = {0};
    bool ok = scan_until(scan, &guesses, TRIAL_BYTES, err);
    revise(&guesses);
    ok = ok && scan_until(scan, &guesses, UINT64_MAX, err);
    if (ok && revise(&guesses)) ok = scan_until(scan, &guesses, UINT64_MAX, err);
    arena_free(&guesses.arena);
    return ok;
}
