#include "data/query/result.h"

#include <inttypes.h>
#include <math.h>

#include "base/json/json_writer.h"
#include "base/text/text.h"
#include "data/read/document_io.h"
#include "data/read/format.h"
#include "data/read/spelling.h"
#include "data/select/choose.h"

/* Fewer rows than this cannot pay for an encoding's legend. */
enum { ENCODED_ROWS_MIN = 4 };

#define RESULT_NAME S("result")

void datum_add_json(Buf *out, const Datum *datum) {
    switch (datum->type) {
    case DATUM_NULL: buf_add(out, S("null")); break;
    case DATUM_BOOLEAN: buf_add_c(out, datum->integer ? "true" : "false"); break;
    case DATUM_INTEGER: buf_format(out, "%" PRId64, datum->integer); break;
    case DATUM_TEXT: spelling_add_string(out, datum->text); break;
    case DATUM_JSON: buf_add(out, datum->text); break;
    case DATUM_REAL:
        if (datum->text.len) {
            buf_add(out, datum->text);
        } else if (isinf(datum->real)) {
            buf_add_c(out, datum->real < 0 ? "-1e999" : "1e999");
        } else {
            json_put_real(&(JsonWriter){.out = out}, NULL, datum->real);
        }
        break;
    }
}

typedef struct {
    const Result *result;
    const ResultStyle *style;
    TokenCounter counter;
    size_t notes;
    Buf text;
} Writer;

/* Text goes bare unless it could pass for something else: a number, a code such as 007, null, JSON, or two cells. */
static void add_text_cell(Buf *out, Str text) {
    size_t start = out->len;
    spelling_add_string(out, text);
    if (!text.len || out->len - start != text.len + 2 || str_trim(text).len < text.len) return;
    size_t digits = 0;
    while (digits < text.len && ascii_is_digit(text.data[digits])) digits++;
    bool misleads = digits == text.len || spelling_is_literal(text) || text.data[0] == '[' || text.data[0] == '{';
    if (misleads || str_find_char(text, ',') != STR_NONE) return;
    out->len = start;
    buf_add(out, text);
}

static void add_plain_rows(Buf *out, const Result *result, size_t count) {
    for (size_t i = 0; i < result->columns.count; i++) {
        if (i) buf_add_char(out, ',');
        add_text_cell(out, result->columns.items[i].name);
    }
    buf_add_char(out, '\n');
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < result->columns.count; i++) {
            const Datum *datum = &result->rows.items[row][i];
            if (i) buf_add_char(out, ',');
            if (datum->type == DATUM_TEXT) {
                add_text_cell(out, datum->text);
            } else {
                datum_add_json(out, datum);
            }
        }
        buf_add_char(out, '\n');
    }
}

static Str rows_as_objects(Arena *arena, const Result *result, size_t count) {
    Buf out = {0};
    for (size_t row = 0; row < count; row++) {
        buf_add_c(&out, row ? "},{" : "[{");
        for (size_t i = 0; i < result->columns.count; i++) {
            if (i) buf_add_char(&out, ',');
            spelling_add_string(&out, result->columns.items[i].name);
            buf_add_char(&out, ':');
            datum_add_json(&out, &result->rows.items[row][i]);
        }
    }
    buf_add(&out, S("}]"));
    return buf_finish(&out, arena);
}

/* Replaces the plain rows, from `start`, with a verified encoding if that is cheaper. Its label is left out, since it
 * tells of a file; its legend stays. */
static void try_encodings(Writer *writer, size_t count, size_t start) {
    Arena scratch = {0};
    Error ignored; /* JSON that SQL has nested too deeply stays plain */
    Document document = {.dialect = {.kind = format_kind(FORMAT_JSON)},
                         .text = rows_as_objects(&scratch, writer->result, count)};
    Choice choice = {0};
    size_t plain_tokens = token_counter_count(&writer->counter, str_skip(buf_str(&writer->text), start));
    if (document_parse_value(&scratch, RESULT_NAME, &document, &ignored))
        choose(&scratch, &document, RESULT_NAME, TIER_BEST, false, &writer->counter, 2 * plain_tokens, &choice);
    Str encoded = buf_str(&choice.sidecar);
    if (choice.best.encoding)
        encoded = str_trim(str_skip(encoded, str_find(encoded, S("result]")) + strlen("result]")));
    if (encoded.len && token_counter_count(&writer->counter, encoded) + 1 < plain_tokens) {
        writer->text.len = start;
        buf_add(&writer->text, encoded);
        buf_add_char(&writer->text, '\n');
    }
    buf_free(&choice.sidecar);
    document_free(&document);
    arena_free(&scratch);
}

static void write_text(Writer *writer, size_t count) {
    const Result *result = writer->result;
    Buf *out = &writer->text;
    if (count == result->row_count) {
        buf_format(out, "%zu row%s\n", count, plural(count));
    } else {
        buf_format(out, "The first %zu of %zu row%s. For more, %s or raise %s.\n", count, result->row_count,
                   plural(result->row_count), count ? "use OFFSET" : "select less of a row",
                   writer->style->budget_name);
    }
    for (size_t i = 0; i < writer->notes; i++) {
        buf_add(out, S("note: "));
        text_add_one_line(out, result->notes.items[i]);
        buf_add_char(out, '\n');
    }
    size_t start = out->len;
    add_plain_rows(out, result, count);
    if (count >= ENCODED_ROWS_MIN) try_encodings(writer, count, start);
}

static void write_json(Writer *writer, size_t count) {
    const Result *result = writer->result;
    JsonWriter json = {.out = &writer->text};
    Buf cell = {0};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    json_open_array(&json, "columns");
    for (size_t i = 0; i < result->columns.count; i++) json_put_str(&json, NULL, result->columns.items[i].name);
    json_close_array(&json);
    json_open_array(&json, "rows");
    for (size_t row = 0; row < count; row++) {
        json_open_array(&json, NULL);
        for (size_t i = 0; i < result->columns.count; i++) {
            cell.len = 0;
            datum_add_json(&cell, &result->rows.items[row][i]);
            json_put_source(&json, NULL, buf_str(&cell));
        }
        json_close_array(&json);
    }
    json_close_array(&json);
    json_put_size(&json, "row_count", result->row_count);
    json_put_bool(&json, "truncated", count < result->row_count);
    json_put_strs(&json, "notes", &(StrList){result->notes.items, writer->notes, writer->notes});
    json_close_object(&json);
    buf_add_char(&writer->text, '\n');
    buf_free(&cell);
}

/* Leaves the text with that many rows. */
static bool fits(Writer *writer, size_t count, size_t budget) {
    writer->text.len = 0;
    (writer->style->json ? write_json : write_text)(writer, count);
    return token_counter_count_up_to(&writer->counter, buf_str(&writer->text), budget) <= budget;
}

static bool fit(Writer *writer) {
    size_t budget = writer->style->budget;
    size_t too_many = writer->result->rows.count;
    if (fits(writer, too_many, budget)) return true;
    while (writer->notes && !fits(writer, 0, budget)) writer->notes--;
    size_t count = 0;
    too_many++;
    while (count + 1 < too_many) {
        size_t trial = (count + too_many) / 2;
        if (fits(writer, trial, budget)) {
            count = trial;
        } else {
            too_many = trial;
        }
    }
    return fits(writer, count, budget);
}

bool result_write(const Result *result, const ResultStyle *style, Buf *out, Error *err) {
    Writer writer = {result, style, token_counter_new(style->tokenizer, 0), .notes = result->notes.count};
    bool ok = fit(&writer) ||
              error_set(err, ERROR_LIMIT, "a budget of %zu cannot hold the columns' names: select fewer, or raise %s",
                        style->budget, style->budget_name);
    if (ok) buf_add(out, buf_str(&writer.text));
    token_counter_free(&writer.counter);
    buf_free(&writer.text);
    return ok;
}
