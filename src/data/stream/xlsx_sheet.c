/* A table's width is known only at its end, so the rows are first kept as they come, and then lined up. */
#include "data/stream/xlsx_sheet.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "data/read/csv.h"

enum { COLUMNS_MAX = 16384, LETTERS = 26, PROSE_ROWS_MAX = 25 };

typedef enum { HOLDS_NUMBER, HOLDS_SHARED_STRING, HOLDS_BOOLEAN, HOLDS_TEXT } Holds;

/* Goes before each row that is kept. Columns count from 1. */
typedef struct {
    uint32_t bytes;
    uint32_t first_column;
    uint32_t last_column;
    uint32_t filled;
    uint32_t follows_gap;
} RowHead;

typedef struct {
    const SheetLookups *lookups;
    Str member;
    Spool kept;
    RowHead extent; /* of all rows together, with the most that any has filled */
    int64_t row_number;
    int64_t last_kept_row;
    size_t kept_rows;
    bool has_met_figures; /* a number, a date or a boolean */
    size_t rows_of_prose; /* above the header, however wide they are */
    RowHead head;
    Buf row;
    uint32_t column;
    Holds holds;
    ShownAs shown;
    RichText rich;
    Buf value;
    Buf date;
    Error *err;
} SheetReader;

void rich_text_open(RichText *rich, Str name) {
    if (str_equal(name, S("rPh"))) rich->is_in_hint = true;
}

void rich_text_close(RichText *rich, Str name, Str text, Buf *out) {
    if (str_equal(name, S("rPh"))) rich->is_in_hint = false;
    if (str_equal(name, S("t")) && !rich->is_in_hint) xlsx_add_text(out, text);
}

static bool fail(const SheetReader *reader, ErrorKind kind, const char *cause) {
    return error_set(reader->err, kind, "%.*s: %.*s, row %lld, column %u: %s", STR_ARG(reader->kept.name),
                     STR_ARG(reader->member), (long long)reader->row_number, (unsigned)reader->column, cause);
}

static void open_row(SheetReader *reader, const char **attributes) {
    int64_t number;
    bool is_numbered = str_to_int(xml_attribute(attributes, "r"), &number) && number > 0 && number < INT32_MAX;
    reader->row_number = is_numbered ? number : reader->row_number + 1;
    reader->head = (RowHead){0};
    reader->row.len = reader->column = 0;
}

static Holds holds_of(Str type) {
    if (!type.len || str_equal(type, S("n"))) return HOLDS_NUMBER;
    if (str_equal(type, S("s"))) return HOLDS_SHARED_STRING;
    return str_equal(type, S("b")) ? HOLDS_BOOLEAN : HOLDS_TEXT;
}

static bool open_cell(SheetReader *reader, const char **attributes) {
    Str place = xml_attribute(attributes, "r");
    uint32_t column = 0;
    for (size_t i = 0; i < place.len && ascii_is_upper(place.data[i]) && column <= COLUMNS_MAX; i++)
        column = column * LETTERS + (uint32_t)(place.data[i] - 'A' + 1);
    reader->column = column ? column : reader->column + 1;
    if (reader->column > COLUMNS_MAX) return fail(reader, ERROR_INPUT, "a cell beyond a sheet's last column");
    int64_t style = 0;
    str_to_int(xml_attribute(attributes, "s"), &style);
    bool has_style = (uint64_t)style < reader->lookups->styles.count;
    reader->shown = has_style ? reader->lookups->styles.items[style] : SHOWN_AS_NUMBER;
    reader->holds = holds_of(xml_attribute(attributes, "t"));
    reader->value.len = 0;
    return true;
}

static bool on_open(void *context, Str name, const char **attributes) {
    SheetReader *reader = context;
    if (str_equal(name, S("c"))) return open_cell(reader, attributes);
    if (str_equal(name, S("row"))) open_row(reader, attributes);
    rich_text_open(&reader->rich, name);
    return true;
}

static bool add_number(SheetReader *reader) {
    buf_add_char(&reader->value, '\0');
    char *end;
    double number = strtod(reader->value.data, &end);
    if (*end || !isfinite(number)) return fail(reader, ERROR_INPUT, "a number that cannot be read");
    reader->date.len = 0;
    if (reader->shown && xlsx_add_date(&reader->date, number, reader->shown, reader->lookups->counts_from_1904)) {
        csv_add_cell(&reader->row, buf_str(&reader->date), ',', true);
    } else {
        xlsx_add_number(&reader->row, number);
    }
    return true;
}

static bool find_shared_string(const SheetReader *reader, Str *text) {
    const SheetLookups *lookups = reader->lookups;
    int64_t index;
    if (!str_to_int(str_trim(*text), &index) || (uint64_t)index >= lookups->string_ends.count)
        return fail(reader, ERROR_INPUT, "a string that the workbook lacks");
    const uint32_t *ends = lookups->string_ends.items;
    *text = str_slice(buf_str(&lookups->strings), index ? ends[index - 1] : 0, ends[index]);
    return true;
}

static void move_to_column(SheetReader *reader) {
    RowHead *head = &reader->head;
    if (!head->filled++) head->first_column = head->last_column = reader->column;
    for (; head->last_column < reader->column; head->last_column++) buf_add_char(&reader->row, ',');
}

static bool close_cell(SheetReader *reader) {
    Str text = buf_str(&reader->value);
    if (text.len && reader->holds == HOLDS_SHARED_STRING && !find_shared_string(reader, &text)) return false;
    if (!text.len) return true;
    if (reader->column <= reader->head.last_column) return fail(reader, ERROR_INPUT, "the cells are out of order");
    if (reader->row.len + text.len > LIMIT_PREVIEW_ROW_BYTES)
        return fail(reader, ERROR_LIMIT, "a row over the limit of 16 MiB");
    move_to_column(reader);
    reader->has_met_figures |= reader->holds == HOLDS_NUMBER || reader->holds == HOLDS_BOOLEAN;
    if (reader->holds == HOLDS_NUMBER) return add_number(reader);
    if (reader->holds == HOLDS_BOOLEAN) {
        buf_add_c(&reader->row, str_among(text, "0 false") ? "false" : "true");
    } else {
        csv_add_cell(&reader->row, text, ',', true);
    }
    return true;
}

/* A sheet knows its text from its figures, as a CSV does not. Of the rows of text above the first figures, the header
 * is the last, if it is fuller than all the others. */
static void look_for_header(SheetReader *reader) {
    if (reader->has_met_figures) return;
    bool is_fullest = reader->head.filled > reader->extent.filled;
    reader->rows_of_prose = is_fullest && reader->kept_rows < PROSE_ROWS_MAX ? reader->kept_rows : 0;
}

static bool close_row(SheetReader *reader) {
    RowHead *head = &reader->head;
    RowHead *extent = &reader->extent;
    if (!head->filled) return true;
    look_for_header(reader);
    head->bytes = (uint32_t)reader->row.len;
    head->follows_gap = extent->filled && reader->row_number > reader->last_kept_row + 1;
    reader->last_kept_row = reader->row_number;
    reader->kept_rows++;
    extent->first_column = extent->filled ? MIN(extent->first_column, head->first_column) : head->first_column;
    extent->last_column = MAX(extent->last_column, head->last_column);
    extent->filled = MAX(extent->filled, head->filled);
    return spool_add(&reader->kept, (Str){(const char *)head, sizeof *head}, reader->err) &&
           spool_add(&reader->kept, buf_str(&reader->row), reader->err);
}

static bool on_close(void *context, Str name, Str text) {
    SheetReader *reader = context;
    if (str_equal(name, S("c"))) return close_cell(reader);
    if (str_equal(name, S("row"))) return close_row(reader);
    if (str_equal(name, S("v"))) xlsx_add_text(&reader->value, text);
    rich_text_close(&reader->rich, name, text, &reader->value);
    return reader->value.len <= LIMIT_PREVIEW_ROW_BYTES || fail(reader, ERROR_LIMIT, "a cell over the limit of 16 MiB");
}

static void add_commas(Buf *out, size_t count) {
    memset(buf_reserve(out, count + 1), ',', count);
    out->len += count;
}

/* Short rows above the first full one keep their own width, by which csv_sniff knows a title or a preamble. */
static bool spell_row(SheetReader *reader, RowHead head, uint64_t offset, bool is_in_table) {
    const RowHead *extent = &reader->extent;
    Buf *line = &reader->row;
    size_t got;
    add_commas(line, head.first_column - extent->first_column);
    if (!spool_read(&reader->kept, offset, buf_reserve(line, head.bytes), head.bytes, &got, reader->err)) return false;
    line->len += got;
    bool is_wide = 2 * (head.last_column - extent->first_column + 1) > extent->last_column - extent->first_column + 1;
    if (is_in_table || is_wide) add_commas(line, extent->last_column - head.last_column);
    return true;
}

static bool line_up(SheetReader *reader, Spool *out) {
    Buf *line = &reader->row;
    size_t rows_of_prose = reader->has_met_figures ? reader->rows_of_prose : 0;
    bool is_in_table = false;
    uint64_t offset = 0;
    if (!spool_add(out, S("sep=,\n"), reader->err)) return false;
    for (size_t row = 0; row < reader->kept_rows; row++) {
        RowHead head;
        size_t got;
        if (!spool_read(&reader->kept, offset, (char *)&head, sizeof head, &got, reader->err)) return false;
        line->len = 0;
        if (row >= rows_of_prose) {
            if (head.follows_gap && !is_in_table) buf_add_char(line, '\n');
            is_in_table |= 2 * head.filled > reader->extent.filled;
            if (!spell_row(reader, head, offset + sizeof head, is_in_table)) return false;
        }
        buf_add_char(line, '\n');
        if (!spool_add(out, buf_str(line), reader->err)) return false;
        offset += sizeof head + head.bytes;
    }
    return true;
}

bool sheet_to_csv(Zip *zip, Str member, const SheetLookups *lookups, Spool *out, bool *is_table, Error *err) {
    SheetReader reader = {.lookups = lookups, .member = member, .kept = *out, .err = err};
    bool ok = zip_read_xml(zip, member, (XmlReader){on_open, on_close, &reader}, err);
    if (ok && reader.kept.size) ok = line_up(&reader, out);
    *is_table = reader.extent.filled > 1 && reader.kept_rows > 1;
    spool_free(&reader.kept);
    buf_free(&reader.row);
    buf_free(&reader.value);
    buf_free(&reader.date);
    return ok;
}
