/* column-json, [names, rows], and codebook-json, [names, codebooks, rows]. */
#include <stdlib.h>

#include "base/hash/map.h"
#include "data/encodings/encoding.h"
#include "data/encodings/records.h"
#include "data/read/spelling.h"

/* A column's distinct values as JSON, numbered in order of appearance. Empty for a column that is written out. */
typedef Map Codebook;

static void add_names(Buf *out, const Json *first) {
    buf_add(out, S("[["));
    MEMBER_EACH (member, first) {
        if (member.index) buf_add_char(out, ',');
        buf_add(out, json_source(member.key));
    }
    buf_add(out, S("],"));
}

/* `codebooks` may be NULL. */
static void add_rows(Encoder *encoder, const Json *root, const Codebook *codebooks) {
    Buf *out = encoder->out;
    buf_add_char(out, '[');
    JSON_EACH (row, root) {
        if (!encoder_may_win(encoder)) break;
        if (row != root + 1) buf_add_char(out, ',');
        MEMBER_EACH (member, row) {
            size_t column = member.index;
            buf_add_char(out, column ? ',' : '[');
            size_t start = out->len;
            spelling_add_value(out, member.value);
            const MapEntry *code = codebooks ? map_find(&codebooks[column], str_skip(buf_str(out), start)) : NULL;
            if (code) {
                out->len = start;
                buf_format(out, "%zu", code->value);
            }
        }
        buf_add_char(out, ']');
    }
    buf_add(out, S("]]"));
}

static bool encode_columns(Encoder *encoder) {
    const Json *root = document_root(encoder->document);
    const Json *first = records_uniform(encoder->arena, root);
    if (!first || !encoder_allows_columns(encoder, json_count(first))) return false;
    add_names(encoder->out, first);
    add_rows(encoder, root, NULL);
    return true;
}

/* Returns the bytes that the code saves this time. */
static int64_t learn_value(Arena *arena, Codebook *codebook, Str text) {
    bool added;
    MapEntry *entry = map_entry(arena, codebook, text, &added);
    if (added) *entry = (MapEntry){str_copy(arena, text), codebook->entries.count - 1};
    int64_t saved = added ? -2 : (int64_t)text.len - 1;
    for (size_t code = entry->value; code > 9; code /= 10) saved--;
    return saved;
}

static Codebook *make_codebooks(Arena *arena, const Json *root, size_t width) {
    enum { CODEBOOK_OVERHEAD = 8 };
    Codebook *codebooks = ARENA_NEW(arena, Codebook, width);
    int64_t *saved = ARENA_NEW(arena, int64_t, width);
    Buf text = {0};
    JSON_EACH (row, root) {
        MEMBER_EACH (member, row) {
            text.len = 0;
            spelling_add_value(&text, member.value);
            saved[member.index] += learn_value(arena, &codebooks[member.index], buf_str(&text));
        }
    }
    for (size_t column = 0; column < width; column++) {
        if (saved[column] <= CODEBOOK_OVERHEAD) codebooks[column] = (Codebook){0};
    }
    buf_free(&text);
    return codebooks;
}

static bool encode_codebooks(Encoder *encoder) {
    Buf *out = encoder->out;
    const Json *root = document_root(encoder->document);
    const Json *first = records_uniform(encoder->arena, root);
    if (!first) return false;
    size_t width = json_count(first);
    const Codebook *codebooks = make_codebooks(encoder->arena, root, width);
    size_t used = 0;
    add_names(out, first);
    for (size_t column = 0; column < width; column++) {
        const Codebook *codebook = &codebooks[column];
        if (!codebook->entries.count) continue;
        buf_format(out, "%c[%zu,", used++ ? ',' : '[', column);
        for (size_t i = 0; i < codebook->entries.count; i++) {
            buf_add_char(out, i ? ',' : '[');
            buf_add(out, codebook->entries.items[i].key);
        }
        buf_add(out, S("]]"));
    }
    buf_add(out, S("],"));
    add_rows(encoder, root, codebooks);
    return used > 0;
}

typedef struct {
    Str name;
    bool is_coded;
    StrList values;
} Column;

typedef VEC(Column) Columns;

static bool fail_at(Decoder *decoder, const Json *value, const char *problem) {
    decoder->at = (size_t)(value->start - decoder->text.data);
    return decoder_fail(decoder, problem);
}

static bool read_codebooks(Decoder *decoder, const Json *codebooks, Columns *columns) {
    JSON_EACH (codebook, codebooks) {
        int64_t index;
        if (codebook->type != JSON_ARRAY || json_count(codebook) != 2 || !json_integer(codebook + 1, &index) ||
            (uint64_t)index >= columns->count || codebook[2].type != JSON_ARRAY || columns->items[index].is_coded) {
            return fail_at(decoder, codebook, "expected [column, values], once for a column");
        }
        Column *column = &columns->items[index];
        column->is_coded = true;
        JSON_EACH (value, codebook + 2) vec_push(decoder->arena, &column->values, json_source(value));
    }
    return true;
}

static bool decode_row(Decoder *decoder, const Json *row, const Columns *columns) {
    if (row->type != JSON_ARRAY || !columns->count || json_count(row) != columns->count) {
        return fail_at(decoder, row, "expected a row with a cell for each column");
    }
    const Json *cell = row + 1;
    for (size_t i = 0; i < columns->count; i++, cell += cell->span) {
        const Column *column = &columns->items[i];
        int64_t code = 0;
        if (column->is_coded && (!json_integer(cell, &code) || (uint64_t)code >= column->values.count)) {
            return fail_at(decoder, cell, "expected a position in the column's values");
        }
        buf_add_char(decoder->out, i ? ',' : '{');
        buf_add(decoder->out, column->name);
        buf_add_char(decoder->out, ':');
        buf_add(decoder->out, column->is_coded ? column->values.items[code] : json_source(cell));
    }
    buf_add_char(decoder->out, '}');
    return decoder_end_value(decoder);
}

static bool decode_parts(Decoder *decoder, const Json *root, size_t part_count) {
    bool ok = root->type == JSON_ARRAY && json_count(root) == part_count;
    JSON_EACH (part, root) ok &= part->type == JSON_ARRAY;
    if (!ok) return fail_at(decoder, root, part_count == 2 ? "expected [names, rows]" : "expected three lists");
    Columns columns = {0};
    const Json *part = root + 1;
    JSON_EACH (name, part) vec_push(decoder->arena, &columns, (Column){.name = json_source(name)});
    part += part->span;
    if (part_count == 3) {
        if (!read_codebooks(decoder, part, &columns)) return false;
        part += part->span;
    }
    buf_add_char(decoder->out, '[');
    JSON_EACH (row, part) {
        if (row != part + 1) buf_add_char(decoder->out, ',');
        if (!decode_row(decoder, row, &columns)) return false;
    }
    buf_add_char(decoder->out, ']');
    return true;
}

static bool decode(Decoder *decoder) {
    JsonTape tape = {0};
    decoder->problem = json_scan(&tape, decoder->text, &decoder->at);
    bool ok =
        !decoder->problem && decode_parts(decoder, tape.nodes, decoder->encoding->encode == encode_columns ? 2 : 3);
    free(tape.nodes);
    return ok;
}

const Encoding ENCODING_COLUMN_JSON = {
    .name = "column-json",
    .tiers = FROM_SAFE,
    .legend = "Below: [names,rows].",
    .encode = encode_columns,
    .decode = decode,
};

/* Not in the best tier: models look values up badly through a codebook. */
const Encoding ENCODING_CODEBOOK_JSON = {
    .name = "codebook-json",
    .tiers = TIER_EXPERIMENTAL,
    .legend = "Below: [names,codebooks,rows]. A codebook is [column,values]; that column's cells index it from 0.",
    .looks_across_rows = true,
    .encode = encode_codebooks,
    .decode = decode,
};
