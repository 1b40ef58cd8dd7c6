/* csv and tsv, whose cells hold JSON, and typed-csv and typed-tsv, whose first line gives each column a type. */
#include "data/encodings/encoding.h"
#include "data/encodings/records.h"
#include "data/read/csv.h"
#include "data/read/spelling.h"

enum { TYPE_JSON = 0, TYPE_BOOL = 'b', TYPE_INTEGER = 'i', TYPE_NUMBER = 'n', TYPE_STRING = 's' };

typedef struct {
    char type;
    bool nullable;
    bool has_tilde; /* as a string, which a nullable column could not tell from null */
} Column;

/* Whether a string can stand unescaped in a file that is read as text, with its line ends translated. */
static bool survives_as_text(Arena *arena, const Json *string) {
    if (str_find_char(json_source(string), '\\') == STR_NONE) return true;
    Str text = json_text(arena, string);
    return !spelling_has_lone_surrogate(string) && str_find_char(text, '\r') == STR_NONE &&
           str_find_char(text, '\0') == STR_NONE;
}

static char type_of(const Json *value) {
    if (value->type == JSON_STRING) return TYPE_STRING;
    if (value->type != JSON_NUMBER) return TYPE_BOOL;
    for (size_t i = 1; i < value->len; i++) {
        if (!ascii_is_digit(value->start[i])) return TYPE_NUMBER;
    }
    return TYPE_INTEGER;
}

static bool is_numeric(char type) { return type == TYPE_INTEGER || type == TYPE_NUMBER; }

static bool widen(Arena *arena, Column *column, const Json *value) {
    if (value->type >= JSON_ARRAY) return false;
    if (value->type == JSON_NULL) {
        column->nullable = true;
        return !column->has_tilde;
    }
    char type = type_of(value);
    if (column->type && column->type != type) {
        if (!is_numeric(type) || !is_numeric(column->type)) return false;
        type = TYPE_NUMBER;
    }
    column->type = type;
    if (type != TYPE_STRING) return true;
    column->has_tilde |= str_equal(spelling_body(value), S("~"));
    return !(column->has_tilde && column->nullable) && survives_as_text(arena, value);
}

static bool add_types(Encoder *encoder, const Json *root, size_t width) {
    Column *columns = ARENA_NEW(encoder->arena, Column, width);
    JSON_EACH (row, root) {
        MEMBER_EACH (member, row) {
            if (!widen(encoder->arena, &columns[member.index], member.value)) return false;
        }
    }
    for (size_t i = 0; i < width; i++) {
        char type = (char)(columns[i].type ? columns[i].type : TYPE_STRING);
        buf_format(encoder->out, "%s%c%s", i ? "," : "t:", type, columns[i].nullable ? "?" : "");
    }
    buf_add_char(encoder->out, '\n');
    return true;
}

static Str typed_text(Arena *arena, const Json *value) {
    switch (value->type) {
    case JSON_NULL: return S("~");
    case JSON_FALSE: return S("0");
    case JSON_TRUE: return S("1");
    case JSON_STRING: return json_text(arena, value);
    default: return json_source(value);
    }
}

static void add_cell(Encoder *encoder, size_t column, size_t width, Str text) {
    char delimiter = encoder->encoding->delimiter;
    if (column) buf_add_char(encoder->out, delimiter);
    /* One empty cell would be a blank line, which readers skip. */
    csv_add_cell(encoder->out, text, delimiter, !text.len && width == 1);
}

static bool encode_table(Encoder *encoder, bool typed) {
    const Json *root = document_root(encoder->document);
    const Json *first = records_uniform(encoder->arena, root);
    size_t width = json_count(first);
    if (!first || !encoder_allows_columns(encoder, width)) return false;
    if (typed && !add_types(encoder, root, width)) return false;
    MEMBER_EACH (member, first) {
        if (!survives_as_text(encoder->arena, member.key)) return false;
        add_cell(encoder, member.index, width, json_text(encoder->arena, member.key));
    }
    Buf json = {0};
    JSON_EACH (row, root) {
        if (!encoder_may_win(encoder)) break;
        buf_add_char(encoder->out, '\n');
        MEMBER_EACH (member, row) {
            json.len = 0;
            if (!typed) spelling_add_value(&json, member.value);
            add_cell(encoder, member.index, width, typed ? typed_text(encoder->arena, member.value) : buf_str(&json));
        }
    }
    buf_free(&json);
    return true;
}

static bool encode_json_cells(Encoder *encoder) { return encode_table(encoder, false); }

static bool encode_typed(Encoder *encoder) { return encode_table(encoder, true); }

typedef VEC(Column) Columns;

static bool read_types(Decoder *decoder, Columns *columns) {
    if (!decoder_accept_text(decoder, S("t:"))) return decoder_fail(decoder, "expected 't:' and the types");
    do {
        Str name = decoder_take_until(decoder, ",");
        if (!str_among(name, "b i n s b? i? n? s?")) return decoder_fail(decoder, "unknown type");
        vec_push(decoder->arena, columns, (Column){.type = name.data[0], .nullable = name.len > 1});
    } while (decoder_accept(decoder, ','));
    return decoder_accept(decoder, '\n') || decoder_fail(decoder, "expected the header");
}

static bool decode_cell(Decoder *decoder, Column column, Str text) {
    if (column.nullable && str_equal(text, S("~"))) {
        text = S("null");
    } else if (column.type == TYPE_STRING) {
        spelling_add_string(decoder->out, text);
        return true;
    } else if (column.type == TYPE_BOOL) {
        if (!str_among(text, "0 1")) return decoder_fail(decoder, "a boolean in this row is not 0 or 1");
        text = text.data[0] == '1' ? S("true") : S("false");
    } else if (column.type != TYPE_JSON) {
        if (!spelling_is_literal(text) || ascii_is_alpha(text.data[0])) {
            return decoder_fail(decoder, "a number in this row is malformed");
        }
    } else if (!spelling_is_literal(text)) {
        Decoder inner = {.text = text};
        if (!decoder_take_json(&inner, &text) || inner.at < inner.text.len) {
            return decoder_fail(decoder, "a cell in this row is not JSON");
        }
    }
    buf_add(decoder->out, text);
    return true;
}

static StrList spell_names(Arena *arena, const CsvReader *csv) {
    StrList names = {0};
    for (size_t i = 0; i < csv->cells.count; i++) {
        Buf name = {0};
        buf_add_char(&name, i ? ',' : '{');
        spelling_add_string(&name, csv_cell_text(arena, csv->cells.items[i]));
        buf_add_char(&name, ':');
        vec_push(arena, &names, buf_finish(&name, arena));
    }
    return names;
}

static bool decode(Decoder *decoder) {
    Arena *arena = decoder->arena;
    Columns columns = {0};
    if (decoder->encoding->encode == encode_typed && !read_types(decoder, &columns)) return false;
    CsvReader csv = {
        .arena = arena, .text = decoder->text, .delimiter = decoder->encoding->delimiter, .at = decoder->at};
    if (!csv_next(&csv) || !csv.cells.count || (columns.count && columns.count != csv.cells.count)) {
        return decoder_fail(decoder, "expected a header with a name for each column");
    }
    StrList names = spell_names(arena, &csv);
    buf_add_char(decoder->out, '[');
    for (size_t rows = 0; decoder->at = csv.at, csv_next(&csv); rows++) {
        if (csv.cells.count != names.count) return decoder_fail(decoder, "expected a cell for each column");
        if (rows) buf_add_char(decoder->out, ',');
        for (size_t i = 0; i < names.count; i++) {
            Column column = columns.count ? columns.items[i] : (Column){.type = TYPE_JSON};
            buf_add(decoder->out, names.items[i]);
            if (!decode_cell(decoder, column, csv_cell_text(arena, csv.cells.items[i]))) return false;
        }
        buf_add_char(decoder->out, '}');
        if (!decoder_end_value(decoder)) return false;
    }
    buf_add_char(decoder->out, ']');
    decoder->at = csv.at;
    return !csv.problem || decoder_fail(decoder, csv.problem);
}

#define JSON_CELLS .tiers = FROM_SAFE, .legend = "Each cell is JSON.", .encode = encode_json_cells, .decode = decode
#define TYPED_CELLS                                                                                               \
    .tiers = FROM_ADVANCED, .legend = "t: types the columns: i integer, n number, b 0/1, s string, ? ~ is null.", \
    .encode = encode_typed, .decode = decode

const Encoding ENCODING_CSV = {.name = "csv", .delimiter = ',', JSON_CELLS};
const Encoding ENCODING_TSV = {.name = "tsv", .delimiter = '\t', JSON_CELLS};
const Encoding ENCODING_TYPED_CSV = {.name = "typed-csv", .delimiter = ',', TYPED_CELLS};
const Encoding ENCODING_TYPED_TSV = {.name = "typed-tsv", .delimiter = '\t', TYPED_CELLS};
