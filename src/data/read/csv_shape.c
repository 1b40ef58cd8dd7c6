#include "data/read/csv_shape.h"

#include "data/read/csv.h"
#include "data/read/figures.h"

enum { SNIFF_RECORDS = 200, TITLE_RECORDS_MAX = 30, HEADING_ROWS = 2, YEAR_MIN = 1800, YEAR_MAX = 2200 };

typedef struct {
    size_t width;
    bool lone; /* nothing after its first cell */
    bool is_comment;
    bool ends_empty;
} RecordShape;

/* How well one delimiter explains a file's first records. */
typedef struct {
    char delimiter;
    RecordShape records[SNIFF_RECORDS];
    size_t count;
    size_t width;    /* the commonest, blank lines aside */
    size_t agreeing; /* records of that width */
    size_t filled;   /* records that are not blank, or could not be read */
    size_t unsplit;  /* cells that hold another delimiter, unless as a mark in a number */
} Trial;

static bool looks_unsplit(Arena *arena, CsvCell cell) {
    Str number;
    for (const char *delimiter = DIALECT_DELIMITERS; *delimiter && !cell.quoted; delimiter++) {
        if (str_find_char(cell.text, *delimiter) == STR_NONE) continue;
        return !figures_read(arena, cell.text, true, &number) && !figures_read(arena, cell.text, false, &number);
    }
    return false;
}

static void try_delimiter(CsvReader reader, char delimiter, Trial *trial) {
    Arena scratch = {0};
    reader.arena = &scratch;
    reader.delimiter = delimiter;
    *trial = (Trial){.delimiter = delimiter};
    while (trial->count < SNIFF_RECORDS && csv_next(&reader)) {
        RecordShape record = {reader.cells.count, true,
                              .is_comment = reader.cells.count && str_starts(reader.cells.items[0].text, S("#"))};
        for (size_t i = 1; i < record.width; i++) record.lone &= !reader.cells.items[i].text.len;
        for (size_t i = 0; i < record.width; i++) trial->unsplit += looks_unsplit(&scratch, reader.cells.items[i]);
        record.ends_empty = record.width && !reader.cells.items[record.width - 1].text.len;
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

/* One name over rows like 0,5. */
static bool is_one_column_of_decimals(const Trial *trial, const Trial *best) {
    return trial->delimiter == ';' && trial->width == 1 && !trial->unsplit && trial->agreeing > best->agreeing &&
           best->delimiter == ',' && best->width == 2 && best->records[0].width == 1;
}

static bool is_better(const Trial *trial, const Trial *best) {
    if (is_one_column_of_decimals(trial, best)) return true;
    if (trial->width < 2 || 2 * trial->agreeing <= trial->filled) return false;
    if (best->width < 2) return true;
    if (trial->agreeing != best->agreeing) return trial->agreeing > best->agreeing;
    /* Both split every record evenly, as in 1,5;2,5. Commas may do that by chance, but tabs do not. */
    if (trial->unsplit != best->unsplit) return trial->unsplit < best->unsplit;
    return best->delimiter != '\t' && trial->width > best->width;
}

/* Whether a blank line comes before the next record that is as wide as the table, and that one follows it. */
static bool is_in_preamble(const Trial *trial, size_t at) {
    while (at < trial->count && trial->records[at].width < trial->width) at++;
    return at && at < trial->count && !trial->records[at - 1].width;
}

/* A title is much narrower than the table, or is one cell that a spreadsheet has padded. A line that is only a little
 * narrower may be a header, as R writes it, unless it is a comment or a blank line sets it apart. */
static bool is_title(const Trial *trial, size_t at) {
    RecordShape record = trial->records[at];
    if (trial->width < 2) return !record.width;
    return record.lone || 2 * record.width <= trial->width ||
           (record.width < trial->width && (record.is_comment || is_in_preamble(trial, at)));
}

static size_t count_titles(const Trial *trial, size_t from) {
    for (size_t i = from; i < MIN(trial->count, TITLE_RECORDS_MAX); i++) {
        if (!is_title(trial, i)) return i;
    }
    return from;
}

/* Rows that are one cell longer may just end in a delimiter. */
static bool has_row_names(const Trial *trial, size_t header) {
    bool has_last_cell = false;
    for (size_t i = header + 1; i < trial->count; i++) {
        RecordShape record = trial->records[i];
        if (record.width && record.width != trial->records[header].width + 1) return false;
        has_last_cell |= record.width && !record.ends_empty;
    }
    return has_last_cell;
}

static CsvShape find_table(CsvReader start) {
    Trial best;
    Trial trial;
    Str rest = start.text;
    Str line = S("");
    str_next_line(&rest, &line);
    if (line.len == 5 && str_equal_caseless(str_slice(line, 0, 4), S("sep=")) && line.data[4] &&
        strchr(DIALECT_DELIMITERS, line.data[4])) {
        try_delimiter(start, line.data[4], &best);
        return (CsvShape){.delimiter = line.data[4], .rows_above = count_titles(&best, 1)};
    }
    try_delimiter(start, start.delimiter, &best);
    for (const char *delimiter = DIALECT_DELIMITERS; *delimiter; delimiter++) {
        if (*delimiter == start.delimiter) continue;
        try_delimiter(start, *delimiter, &trial);
        if (is_better(&trial, &best)) best = trial;
    }
    size_t above = count_titles(&best, 0);
    return (CsvShape){.delimiter = best.delimiter, .rows_above = above, .has_row_names = has_row_names(&best, above)};
}

typedef enum { CELL_EMPTY, CELL_MISSING, CELL_TEXT, CELL_NUMBER, CELL_DIGITS /* as in a date */, CELL_KINDS } CellKind;

/* The first records that are as wide as the first of them. */
typedef struct {
    Arena *arena;
    VEC(Str *) rows;
    size_t width;
    bool is_parted; /* the first two are not neighbours in the file */
    bool decimal_comma;
    CellKind *columns; /* what nearly all values under the heading rows are, else CELL_TEXT */
} Sample;

static CellKind kind_of_cell(const Sample *sample, size_t row, size_t column) {
    Str cell = sample->rows.items[row][column];
    Str number;
    if (!cell.len) return CELL_EMPTY;
    if (figures_read(sample->arena, cell, sample->decimal_comma, &number)) return CELL_NUMBER;
    if (str_among(cell, FIGURES_MISSING)) return CELL_MISSING;
    return ascii_is_digit(cell.data[0]) ? CELL_DIGITS : CELL_TEXT;
}

static CellKind kind_of_column(const Sample *sample, size_t column) {
    size_t counts[CELL_KINDS] = {0};
    for (size_t row = HEADING_ROWS; row < sample->rows.count; row++) counts[kind_of_cell(sample, row, column)]++;
    size_t values = counts[CELL_TEXT] + counts[CELL_NUMBER] + counts[CELL_DIGITS];
    CellKind most = counts[CELL_NUMBER] >= counts[CELL_DIGITS] ? CELL_NUMBER : CELL_DIGITS;
    return counts[most] && counts[most] * 10 >= values * 9 ? most : CELL_TEXT;
}

static Sample take_sample(Arena *arena, CsvReader reader, CsvShape shape) {
    Sample sample = {.arena = arena};
    bool has_comma = false;
    bool has_point = false;
    reader.arena = arena;
    reader.delimiter = shape.delimiter;
    for (size_t i = 0; i < SNIFF_RECORDS && csv_next(&reader); i++) {
        if (i == shape.rows_above) sample.width = reader.cells.count;
        if (sample.width && reader.cells.count == sample.width) {
            Str *row = ARENA_NEW(arena, Str, sample.width);
            for (size_t k = 0; k < sample.width; k++) {
                row[k] = str_trim(reader.cells.items[k].text);
                char mark = figures_decimal_mark(row[k]);
                has_comma |= mark == ',';
                has_point |= mark == '.';
            }
            vec_push(arena, &sample.rows, row);
        } else if (i == shape.rows_above + 1) {
            sample.is_parted = true;
        }
    }
    sample.decimal_comma = has_comma && !has_point;
    sample.columns = ARENA_NEW(arena, CellKind, sample.width);
    for (size_t k = 0; k < sample.width; k++) sample.columns[k] = kind_of_column(&sample, k);
    return sample;
}

typedef enum { NAMES_NOTHING, NAMES_BY_RISING, NAMES_BY_YEARS } Naming;

/* Columns are often named by years, or by whole numbers that rise up to the last: sizes, percentiles, 0 1 2. Two of
 * those are too few to tell by, unless they are neighbours or stand over fractions. */
static Naming naming_of_numbers(const Sample *sample, size_t row) {
    size_t count = 0;
    int64_t last = 0;
    bool years = true;
    bool rising = true;
    bool telling = false;
    for (size_t k = 0; k < sample->width; k++) {
        int64_t number;
        if (sample->columns[k] != CELL_NUMBER) {
            rising &= !count;
            continue;
        }
        if (!str_to_int(sample->rows.items[row][k], &number) || number < 0) return NAMES_NOTHING;
        int64_t under;
        telling |= count && (count > 1 || number - 1 == last || !str_to_int(sample->rows.items[row + 1][k], &under));
        rising &= !count++ || number > last;
        years &= number >= YEAR_MIN && number <= YEAR_MAX;
        last = number;
    }
    if (count && years) return NAMES_BY_YEARS;
    return count && rising && telling ? NAMES_BY_RISING : NAMES_NOTHING;
}

/* A first row is data when it has figures wherever the rows under it do. A table of words is taken to have a header. */
static bool starts_with_data(const Sample *sample) {
    size_t figures = 0;
    for (size_t k = 0; k < sample->width; k++) {
        if (sample->columns[k] != CELL_TEXT && kind_of_cell(sample, 0, k) != sample->columns[k]) return false;
        figures += sample->columns[k] != CELL_TEXT;
    }
    return figures && kind_of_cell(sample, 0, 0) != CELL_EMPTY &&
           naming_of_numbers(sample, 0) <= naming_of_numbers(sample, 1);
}

/* Merged cells above the header are saved with gaps, and a comment may be as wide as the table. The names are then in
 * the second row, even over numbers. */
static bool starts_with_groups(const Sample *sample) {
    bool has_gap = str_starts(sample->rows.items[0][0], S("#"));
    bool has_numbers = false;
    for (size_t k = 0; k < sample->width; k++) {
        if (kind_of_cell(sample, 1, k) != CELL_TEXT) return false;
        has_gap |= k && kind_of_cell(sample, 0, k) == CELL_EMPTY;
        has_numbers |= sample->columns[k] == CELL_NUMBER;
    }
    return has_gap && has_numbers;
}

static bool has_units_row(const Sample *sample) {
    size_t units = 0;
    for (size_t k = 0; k < sample->width; k++) {
        CellKind kind = kind_of_cell(sample, 1, k);
        if (kind != CELL_EMPTY && (kind != CELL_TEXT || sample->columns[k] == CELL_TEXT)) return false;
        units += kind == CELL_TEXT;
    }
    return units;
}

CsvShape csv_sniff(Str text, const Dialect *dialect) {
    CsvReader start = {.text = text, .delimiter = dialect->kind->delimiter, .literal_quotes = dialect->literal_quotes};
    Arena scratch = {0};
    CsvShape shape = find_table(start);
    Sample sample = take_sample(&scratch, start, shape);
    shape.decimal_comma = sample.decimal_comma;
    if (sample.rows.count > HEADING_ROWS && !sample.is_parted) {
        if (starts_with_data(&sample)) {
            shape.no_header = true;
        } else if (starts_with_groups(&sample)) {
            shape.rows_above++;
        } else {
            shape.units_row = has_units_row(&sample);
        }
    }
    arena_free(&scratch);
    return shape;
}
