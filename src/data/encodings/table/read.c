#include "data/encodings/paths.h"
#include "data/encodings/table/inline.h"
#include "data/encodings/table/table.h"

typedef struct {
    KeyPath path;
    bool is_text;
    Str landmark;    /* of a column: its name as each row repeats it, or empty */
    size_t position; /* of a shared field among all; of a column among the cells */
    Str value;       /* of a shared field, as JSON */
} Field;

#define UNRANKED SIZE_MAX

typedef VEC(Field) Fields;

typedef struct {
    Decoder *decoder;
    Arena arena;
    size_t indent; /* of the header */
    bool keyed;
    bool is_grid;
    char delimiter;
    Fields cells;
    Fields all_rows;
    Fields run;
    size_t run_left;
    VEC(const Field *) layout; /* all three kinds, in the order of their keys */
    Buf values;                /* the row's cells as JSON, end to end */
    size_t *value_ends;
    /* For a row that has its own order: the numbers of the fields in turn, and each field's place in that. */
    VEC(size_t) order;
    VEC(size_t) ranks;
} Table;

/* A row on its way out: fields are written up to each extra member's position, then that member. */
typedef struct {
    ObjectWriter object;
    size_t fields_done;
    bool is_reordered;
} RowWriter;

static bool read_member_value(Decoder *decoder, size_t indent);

static size_t next_indent(const Decoder *decoder) {
    size_t at = decoder->at;
    while (at < decoder->text.len && decoder->text.data[at] == ' ') at++;
    return at - decoder->at;
}

static bool has_line_at(const Decoder *decoder, size_t indent) {
    return decoder->at < decoder->text.len && next_indent(decoder) == indent;
}

static bool end_line(Decoder *decoder) {
    return decoder_accept(decoder, '\n') || decoder_fail(decoder, "expected the end of the line");
}

static bool read_required_value(Decoder *decoder, char delimiter) {
    size_t before = decoder->out->len;
    return inline_read_value(decoder, (Slot){.delimiter = delimiter}, decoder->out) &&
           (decoder->out->len > before || decoder_fail(decoder, "expected a value"));
}

static bool read_last_value(Decoder *decoder) {
    return read_required_value(decoder, 0) && end_line(decoder) && decoder_end_value(decoder);
}

static bool read_path(Table *table, KeyPath *path) {
    *path = (KeyPath){0};
    do {
        Buf name = {0};
        bool ok = inline_read_name(table->decoder, &name);
        vec_push(&table->arena, path, buf_finish(&name, &table->arena));
        if (!ok) return false;
    } while (decoder_accept(table->decoder, '.'));
    return true;
}

/* Leaves `*position` alone when none is written. */
static bool read_position(Decoder *decoder, size_t *position) {
    return !decoder_accept(decoder, '@') || decoder_take_count(decoder, position);
}

static bool read_cell(const Table *table, Slot slot, Buf *out) {
    size_t before = out->len;
    slot.is_text |= table->is_grid;
    if (!inline_read_value(table->decoder, slot, out)) return false;
    if (table->is_grid && out->len == before) buf_add_c(out, table->decoder->dialect->quoted_empties ? "null" : "\"\"");
    return true;
}

/* The first delimiter in the header is the table's. */
static bool accept_delimiter(Table *table) {
    char next = decoder_peek(table->decoder);
    if (!table->delimiter && next && strchr(TABLE_DELIMITERS, next)) table->delimiter = next;
    return table->delimiter && decoder_accept(table->decoder, table->delimiter);
}

static bool read_header(Table *table) {
    Decoder *decoder = table->decoder;
    if (table->keyed && !(decoder_accept_text(decoder, S(TABLE_KEY_COLUMN)) && accept_delimiter(table))) {
        return decoder_fail(decoder, "expected '" TABLE_KEY_COLUMN "' and a delimiter");
    }
    do {
        Field field = {.position = table->cells.count};
        size_t start = decoder->at;
        if (!read_path(table, &field.path)) return false;
        Str name = str_slice(decoder->text, start, decoder->at);
        field.is_text = decoder_accept_text(decoder, S(TABLE_TEXT_MARK));
        if (decoder_accept(decoder, '=')) field.landmark = name;
        vec_push(&table->arena, &table->cells, field);
    } while (accept_delimiter(table));
    if (!table->delimiter) table->delimiter = ',';
    table->value_ends = ARENA_NEW(&table->arena, size_t, table->cells.count + 1);
    return end_line(decoder);
}

static bool read_heading(Table *table, Fields *fields, size_t *rows) {
    Decoder *decoder = table->decoder;
    if (!decoder_take_count(decoder, rows)) return false;
    if (!*rows || !decoder_accept_text(decoder, *rows == 1 ? S(" row: ") : S(" rows: "))) {
        return decoder_fail(decoder, "expected a count of rows and ': '");
    }
    fields->count = table->layout.count = 0;
    do {
        Field field = {.position = fields->count ? vec_last(fields)->position + 1 : 0};
        if (!read_path(table, &field.path) || !read_position(decoder, &field.position)) return false;
        if (!decoder_accept(decoder, '=')) return decoder_fail(decoder, "expected '='");
        table->values.len = 0;
        if (!read_cell(table, (Slot){.delimiter = ','}, &table->values)) return false;
        field.value = str_copy(&table->arena, buf_str(&table->values));
        if (!field.value.len) return decoder_fail(decoder, "expected a value");
        vec_push(&table->arena, fields, field);
    } while (decoder_accept(decoder, ','));
    return end_line(decoder);
}

static bool place_shared(Table *table, const Fields *fields) {
    for (size_t i = 0; i < fields->count; i++) {
        size_t position = fields->items[i].position;
        if (position >= table->layout.count || table->layout.items[position]) {
            return decoder_fail(table->decoder, "a position in the heading above is taken or out of range");
        }
        table->layout.items[position] = &fields->items[i];
    }
    return true;
}

static bool lay_out(Table *table) {
    size_t count = table->cells.count + table->all_rows.count + table->run.count;
    while (table->layout.count < count) vec_push(&table->arena, &table->layout, NULL);
    if (!place_shared(table, &table->all_rows) || !place_shared(table, &table->run)) return false;
    for (size_t i = 0, cell = 0; i < count; i++) {
        if (!table->layout.items[i]) table->layout.items[i] = &table->cells.items[cell++];
    }
    return true;
}

static void write_fields(const Table *table, RowWriter *row, size_t until) {
    for (; row->fields_done < until; row->fields_done++) {
        size_t number = row->is_reordered ? table->order.items[row->fields_done] : row->fields_done;
        const Field *field = table->layout.items[number];
        Str value = field->value;
        if (!value.len) {
            const size_t *ends = table->value_ends + field->position;
            value = str_slice(buf_str(&table->values), ends[0], ends[1]);
        }
        if (!value.len) continue;
        object_add_key(&row->object, field->path);
        buf_add(table->decoder->out, value);
    }
}

static bool read_extra_key(Table *table, RowWriter *row) {
    KeyPath path;
    size_t position = table->layout.count;
    if (!read_path(table, &path) || !read_position(table->decoder, &position)) return false;
    if (row->is_reordered && position < table->layout.count) position = table->ranks.items[position];
    if (position < row->fields_done || position > table->layout.count) {
        return decoder_fail(table->decoder, "the position is out of order or out of range");
    }
    write_fields(table, row, position);
    object_add_key(&row->object, path);
    return true;
}

static bool accept_landmark(Decoder *decoder, Str name) {
    return decoder_accept_text(decoder, name) && decoder_accept(decoder, '=');
}

static bool read_cells(Table *table) {
    table->values.len = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        if (i && !decoder_accept(table->decoder, table->delimiter)) {
            return decoder_fail(table->decoder, "expected a cell for each column");
        }
        const Field *column = &table->cells.items[i];
        if (column->landmark.len && !accept_landmark(table->decoder, column->landmark)) {
            return decoder_fail(table->decoder, "expected the column's name and '='");
        }
        if (!read_cell(table, (Slot){table->delimiter, column->is_text}, &table->values)) return false;
        table->value_ends[i + 1] = table->values.len;
    }
    return true;
}

static void rank_next(Table *table, size_t field) {
    table->ranks.items[field] = table->order.count;
    vec_push(&table->arena, &table->order, field);
}

static bool read_span(Table *table) {
    Decoder *decoder = table->decoder;
    size_t first;
    if (!decoder_take_count(decoder, &first)) return false;
    size_t last = first;
    if (decoder_accept(decoder, '-') && !decoder_take_count(decoder, &last)) return false;
    if (last < first || last >= table->layout.count) return decoder_fail(decoder, "the order has no such fields");
    for (size_t field = first; field <= last; field++) {
        if (table->ranks.items[field] != UNRANKED) return decoder_fail(decoder, "the order has a field twice");
        rank_next(table, field);
    }
    return true;
}

/* Reads the row's own order of keys, if it has one. */
static bool read_order(Table *table, RowWriter *row) {
    Decoder *decoder = table->decoder;
    size_t start = decoder->at;
    row->is_reordered = decoder_accept(decoder, table->delimiter) && decoder_accept_text(decoder, S(TABLE_ORDER));
    if (!row->is_reordered) {
        decoder->at = start;
        return true;
    }
    table->order.count = table->ranks.count = 0;
    while (table->ranks.count < table->layout.count) vec_push(&table->arena, &table->ranks, UNRANKED);
    do {
        if (!read_span(table)) return false;
    } while (decoder_accept(decoder, ' '));
    for (size_t field = 0; field < table->layout.count; field++) {
        if (table->ranks.items[field] == UNRANKED) rank_next(table, field);
    }
    return true;
}

static bool read_record(Table *table) {
    Decoder *decoder = table->decoder;
    if ((!table->layout.count && !lay_out(table)) || !read_cells(table)) return false;
    RowWriter row = {.object = object_open(decoder->out)};
    if (!read_order(table, &row)) return false;
    while (decoder_accept(decoder, table->delimiter)) {
        if (!read_extra_key(table, &row)) return false;
        if (!decoder_accept(decoder, '=')) return decoder_fail(decoder, "expected '=': the row has too many cells");
        if (!read_required_value(decoder, table->delimiter)) return false;
    }
    if (!end_line(decoder)) return false;
    while (has_line_at(decoder, table->indent + 1)) {
        decoder->at += table->indent + 1;
        if (!read_extra_key(table, &row) || !read_member_value(decoder, table->indent + 1)) return false;
    }
    write_fields(table, &row, table->layout.count);
    object_close(&row.object);
    return true;
}

static bool read_row(Table *table) {
    Decoder *decoder = table->decoder;
    if (decoder->at == decoder->text.len) return decoder_fail(decoder, "expected another row");
    if (table->keyed) {
        if (!inline_read_value(decoder, (Slot){table->delimiter, true}, decoder->out)) return false;
        if (!decoder_accept(decoder, table->delimiter)) return decoder_fail(decoder, "expected cells after the key");
        buf_add_char(decoder->out, ':');
    }
    if (decoder_accept(decoder, '=')) return read_last_value(decoder);
    return read_record(table) && decoder_end_value(decoder);
}

/* Reads any headings before a row, and the row's indentation. */
static bool read_headings(Table *table, size_t row, size_t count) {
    Decoder *decoder = table->decoder;
    decoder->at += next_indent(decoder);
    if (!row && decoder_accept_text(decoder, S(TABLE_ALL_ROWS))) {
        size_t rows;
        if (!read_heading(table, &table->all_rows, &rows)) return false;
        if (rows != count) return decoder_fail(decoder, "the heading above counts other rows than its table");
        decoder->at += next_indent(decoder);
    }
    if (!table->run_left && decoder_accept_text(decoder, S(TABLE_NEXT_ROWS))) {
        if (!read_heading(table, &table->run, &table->run_left)) return false;
        if (table->run_left > count - row) return decoder_fail(decoder, "the heading above counts too many rows");
        decoder->at += next_indent(decoder);
    }
    if (!table->run.count) return true;
    return table->run_left-- > 0 || decoder_fail(decoder, "expected a heading");
}

static bool read_table(Decoder *decoder, size_t indent, size_t count, bool keyed) {
    Table table = {.decoder = decoder, .indent = indent, .keyed = keyed, .is_grid = decoder->dialect->delimiter != 0};
    bool ok = read_header(&table);
    buf_add_char(decoder->out, keyed ? '{' : '[');
    for (size_t row = 0; ok && row < count; row++) {
        if (row) buf_add_char(decoder->out, ',');
        ok = read_headings(&table, row, count) && read_row(&table);
    }
    buf_add_char(decoder->out, keyed ? '}' : ']');
    buf_free(&table.values);
    arena_free(&table.arena);
    return ok;
}

static bool read_list(Decoder *decoder, size_t indent, size_t count) {
    buf_add_char(decoder->out, '[');
    for (size_t i = 0; i < count; i++) {
        bool is_block = has_line_at(decoder, indent + 1);
        size_t index;
        decoder->at += next_indent(decoder);
        if (i) buf_add_char(decoder->out, ',');
        if (is_block && (!decoder_take_count(decoder, &index) || index != i)) {
            return decoder_fail(decoder, "expected the item's index");
        }
        if (is_block ? !read_member_value(decoder, indent + 1) : !read_last_value(decoder)) {
            return false;
        }
    }
    buf_add_char(decoder->out, ']');
    return true;
}

static bool read_members(Decoder *decoder, size_t indent) {
    if (!has_line_at(decoder, indent)) return decoder_fail(decoder, "expected a key");
    for (char before = '{'; has_line_at(decoder, indent); before = ',') {
        decoder->at += indent;
        buf_add_char(decoder->out, before);
        if (!inline_read_name(decoder, decoder->out)) return false;
        buf_add_char(decoder->out, ':');
        if (!read_member_value(decoder, indent)) return false;
    }
    buf_add_char(decoder->out, '}');
    return true;
}

/* What follows a key that stands at `indent`. */
static bool read_member_value(Decoder *decoder, size_t indent) {
    if (indent > LIMIT_JSON_DEPTH) return decoder_fail(decoder, "nested too deeply");
    if (decoder_accept_text(decoder, S(": "))) return read_last_value(decoder);
    if (decoder_accept_text(decoder, S(":\n"))) return read_members(decoder, indent + 1);
    bool keyed = decoder_accept(decoder, '{');
    size_t count;
    if (!keyed && !decoder_accept(decoder, '[')) return decoder_fail(decoder, "expected ':', '[' or '{' after the key");
    if (!decoder_take_count(decoder, &count)) return false;
    if (decoder_accept_text(decoder, keyed ? S("}: ") : S("]: "))) return read_table(decoder, indent, count, keyed);
    if (!keyed && decoder_accept_text(decoder, S("]:\n"))) return read_list(decoder, indent, count);
    return decoder_fail(decoder, "expected a closing bracket and ':'");
}

bool table_decode(Decoder *decoder) {
    char first = decoder_peek(decoder);
    return first == '[' || first == '{' ? read_member_value(decoder, 0) : read_members(decoder, 0);
}
