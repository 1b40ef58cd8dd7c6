/* ctab: a section for each top-level member, each a table where it can be and JSON where it cannot. */
#include "data/encodings/encoding.h"
#include "data/encodings/paths.h"
#include "data/encodings/records.h"
#include "data/read/spelling.h"

static const RecordRules RULES = {
    .exhaustive = true, .columns_max = 4096, .opened_max = 4096, .filled_percent_min = 60};

enum { IN_CELL = 1, IN_COLUMN = 2, IN_ROW_KEY = 4, IN_SECTION = 8 };

/* Where each character calls for quotes. */
static const uint8_t FORBIDDEN[256] = {
    ['\\'] = IN_CELL | IN_COLUMN | IN_ROW_KEY | IN_SECTION,
    [','] = IN_CELL | IN_COLUMN,
    [':'] = IN_COLUMN | IN_ROW_KEY,
    ['{'] = IN_COLUMN | IN_SECTION,
    ['}'] = IN_COLUMN,
    ['.'] = IN_COLUMN,
    ['#'] = IN_COLUMN,
    ['['] = IN_SECTION,
};

/* Whether a string can be written without quotes, as far as its own characters go. */
static bool is_plain(const Json *string, unsigned place) {
    Str text = spelling_body(string);
    if (!text.len || text.data[0] == ' ' || text.data[text.len - 1] == ' ' || text.data[0] == '@') return false;
    unsigned places = 0;
    for (size_t i = 0; i < text.len; i++) places |= FORBIDDEN[(uint8_t)text.data[i]];
    return !(places & place);
}

static void add_cell(Buf *out, const Json *value) {
    Str text = value->type == JSON_STRING && is_plain(value, IN_CELL) ? spelling_body(value) : S("");
    /* Other decoders of this format read the last three as numbers. */
    if (text.len && text.data[0] != '[' && text.data[0] != '{' && !spelling_is_literal(text) &&
        !str_equal(text, S("NaN")) && !str_equal(text, S("Infinity")) && !str_equal(text, S("-Infinity"))) {
        buf_add(out, text);
    } else {
        spelling_add_value(out, value);
    }
}

static bool fits(const Records *records) {
    for (size_t i = 0; i < records->columns.count; i++) {
        for (const Field *field = records->columns.items[i]; field; field = field->parent) {
            if (!is_plain(field->key, IN_COLUMN)) return false;
        }
    }
    for (size_t i = 0; i < records->row_count; i++) {
        if (!is_record(records->rows[i].value)) return false;
    }
    return !records->extras.count && !records->spans.count;
}

/* `counted` tells, for each column from the first of `fields`, whether a column of lengths goes before it. */
static void add_header(Buf *out, const Field *fields, size_t width, const bool *counted) {
    for (size_t column = 0; column < width; column += fields++->width) {
        Str name = spelling_body(fields->key);
        if (column) buf_add_char(out, ',');
        if (!fields->child_count && counted[column]) buf_format(out, "#%.*s,", STR_ARG(name));
        buf_add(out, name);
        if (!fields->child_count) continue;
        buf_add_char(out, '{');
        add_header(out, fields->children, fields->width, counted + column);
        buf_add_char(out, '}');
    }
}

static void add_row(Buf *out, const Records *records, size_t row, const bool *counted) {
    for (size_t column = 0; column < records->columns.count; column++) {
        const Json *cell = records_cell(records, row, column);
        if (column) buf_add_char(out, ',');
        if (counted[column] && json_is(cell, JSON_ARRAY)) buf_format(out, "%zu", json_count(cell));
        if (counted[column]) buf_add_char(out, ',');
        if (cell) add_cell(out, cell);
    }
}

static void add_table(Encoder *encoder, const Records *records, bool keyed) {
    Buf *out = encoder->out;
    size_t width = records->columns.count;
    bool *counted = ARENA_NEW(encoder->arena, bool, width);
    for (size_t row = 0; row < records->row_count; row++) {
        for (size_t i = 0; i < width; i++) {
            const Json *cell = records_cell(records, row, i);
            counted[i] |= json_is(cell, JSON_ARRAY) && cell->span > 1;
        }
    }
    const Field *first = records->columns.items[0];
    while (first->parent) first = first->parent;
    buf_format(out, keyed ? "{%zu}\n" : "[%zu]\n", records->row_count);
    add_header(out, first, width, counted);
    for (size_t row = 0; row < records->row_count && encoder_may_win(encoder); row++) {
        const Json *key = records->rows[row].value - 1;
        buf_add_char(out, '\n');
        if (keyed) {
            buf_add(out, is_plain(key, IN_ROW_KEY) ? spelling_body(key) : json_source(key));
            buf_add(out, S(": "));
        }
        add_row(out, records, row, counted);
    }
}

/* Returns whether it is a table. */
static bool add_section(Encoder *encoder, Str name, const Json *value) {
    Records records;
    buf_add_char(encoder->out, '@');
    buf_add(encoder->out, name);
    bool is_table = records_lay_out(encoder->arena, value, &RULES, &records) && fits(&records);
    if (is_table && encoder_allows_columns(encoder, records.columns.count)) {
        add_table(encoder, &records, value->type == JSON_OBJECT);
        return true;
    }
    buf_add_char(encoder->out, '\n');
    encoder_add_json(encoder, value);
    return false;
}

/* Without a table the format is only JSON with a longer legend. */
static bool encode(Encoder *encoder) {
    const Json *root = document_root(encoder->document);
    bool by_member = is_record(root);
    bool has_table = false;
    for (const Json *key = json_first(root); key && by_member; key = json_next(root, key))
        by_member = is_plain(key, IN_SECTION);
    if (!by_member) return add_section(encoder, S(""), root);
    JSON_EACH (key, root) {
        if (key != root + 1) buf_add_char(encoder->out, '\n');
        has_table |= add_section(encoder, spelling_body(key), key + 1);
    }
    return has_table;
}

typedef struct {
    KeyPath path;
    bool is_length; /* of the list in the next column */
} Column;

typedef VEC(Column) Columns;

static Str spell(Arena *arena, Str text) {
    Buf out = {0};
    spelling_add_string(&out, text);
    return buf_finish(&out, arena);
}

static bool read_header(Decoder *decoder, KeyPath parent, Columns *columns) {
    if (parent.count > LIMIT_JSON_DEPTH) return decoder_fail(decoder, "the header is nested too deeply");
    do {
        Column column = {.is_length = decoder_accept(decoder, '#')};
        for (size_t i = 0; i < parent.count; i++) vec_push(decoder->arena, &column.path, parent.items[i]);
        vec_push(decoder->arena, &column.path, spell(decoder->arena, decoder_take_until(decoder, ",{}")));
        if (!decoder_accept(decoder, '{')) {
            vec_push(decoder->arena, columns, column);
        } else if (!read_header(decoder, column.path, columns)) {
            return false;
        } else if (!decoder_accept(decoder, '}')) {
            return decoder_fail(decoder, "expected '}'");
        }
    } while (decoder_accept(decoder, ','));
    return true;
}

static bool has_length(Arena *arena, Str list, Str length) {
    const Json *value;
    int64_t expected;
    Error err;
    return str_to_int(length, &expected) && json_parse(arena, S(""), list, &value, &err) && value->type == JSON_ARRAY &&
           json_count(value) == (size_t)expected;
}

static bool decode_row(Decoder *decoder, const Columns *columns) {
    ObjectWriter object = object_open(decoder->out);
    Str length = S("");
    for (size_t i = 0; i < columns->count; i++) {
        if (i && !decoder_accept(decoder, ',')) return decoder_fail(decoder, "expected a cell for each column");
        char first = decoder_peek(decoder);
        bool is_json = first == '"' || first == '[' || first == '{';
        Str text = is_json ? S("") : decoder_take_until(decoder, ",");
        if (is_json && !decoder_take_json(decoder, &text)) return false;
        if (length.len && !has_length(decoder->arena, text, length)) {
            return decoder_fail(decoder, "the list is not as long as the cell before it says");
        }
        length = columns->items[i].is_length ? text : S("");
        if (!text.len || length.len) continue;
        object_add_key(&object, columns->items[i].path);
        if (is_json || spelling_is_literal(text)) {
            buf_add(decoder->out, text);
        } else {
            spelling_add_string(decoder->out, text);
        }
    }
    object_close(&object);
    return decoder_end_value(decoder);
}

static bool decode_row_key(Decoder *decoder) {
    Str key;
    if (decoder_peek(decoder) != '"') {
        Str rest = str_skip(decoder->text, decoder->at);
        key = str_slice(rest, 0, str_find(rest, S(": ")));
        decoder->at += key.len;
        spelling_add_string(decoder->out, key);
    } else if (decoder_take_json(decoder, &key)) {
        buf_add(decoder->out, key);
    } else {
        return false;
    }
    buf_add_char(decoder->out, ':');
    return decoder_accept_text(decoder, S(": ")) || decoder_fail(decoder, "expected ': ' after the key");
}

static bool decode_table(Decoder *decoder, bool keyed) {
    Columns columns = {0};
    size_t count;
    if (!decoder_take_count(decoder, &count)) return false;
    if (!decoder_accept_text(decoder, keyed ? S("}\n") : S("]\n"))) return decoder_fail(decoder, "expected a header");
    if (!read_header(decoder, (KeyPath){0}, &columns)) return false;
    buf_add_char(decoder->out, keyed ? '{' : '[');
    for (size_t row = 0; row < count; row++) {
        if (!decoder_accept(decoder, '\n')) return decoder_fail(decoder, "expected another row");
        if (row) buf_add_char(decoder->out, ',');
        if ((keyed && !decode_row_key(decoder)) || !decode_row(decoder, &columns)) return false;
    }
    buf_add_char(decoder->out, keyed ? '}' : ']');
    return true;
}

static bool decode_section(Decoder *decoder) {
    Str source;
    if (decoder_accept(decoder, '[')) return decode_table(decoder, false);
    if (decoder_accept(decoder, '{')) return decode_table(decoder, true);
    if (!decoder_take_json(decoder, &source)) return false;
    buf_add(decoder->out, source);
    return true;
}

static bool decode(Decoder *decoder) {
    size_t members = 0;
    do {
        if (!decoder_accept(decoder, '@')) return decoder_fail(decoder, "expected '@' and a section");
        Str name = decoder_take_until(decoder, "[{");
        if (!name.len && !members) return decode_section(decoder);
        buf_add_char(decoder->out, members++ ? ',' : '{');
        spelling_add_string(decoder->out, name);
        buf_add_char(decoder->out, ':');
        if (!decode_section(decoder)) return false;
    } while (decoder_accept(decoder, '\n') && decoder->at < decoder->text.len);
    buf_add_char(decoder->out, '}');
    return true;
}

const Encoding ENCODING_CTAB = {
    .name = "ctab",
    .tiers = FROM_ADVANCED,
    .legend = "@key[N] heads a header line and N rows; @key{N} the same, each row after its key; a bare @key heads "
              "JSON. Column a{b,c} is a.b and a.c; #a is the length of a. Empty cell: key absent.",
    .encode = encode,
    .decode = decode,
};
