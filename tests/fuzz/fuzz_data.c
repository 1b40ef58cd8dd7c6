/* Data files: what is read can be written again, and every encoding of it restores the same data. */
#include "base/json/json_writer.h"
#include "data/encodings/sidecar.h"
#include "data/preview/preview.h"
#include "data/read/csv.h"
#include "data/read/document_io.h"
#include "data/select/shrink.h"
#include "fuzz.h"

static bool read_document(Arena *arena, Str name, Str bytes, Document *document) {
    Error err;
    if (document_decode(arena, kind_of_path(name), name, bytes, document, &err) &&
        document_parse(arena, name, document, &err)) {
        return true;
    }
    require_named(err, name);
    return false;
}

/* Each record on a line, with each cell's value: quotes count only round an empty cell. */
static Str cells_of(Arena *arena, Str text, const Dialect *dialect) {
    CsvReader reader = {
        .arena = arena, .text = text, .delimiter = dialect->delimiter, .literal_quotes = dialect->literal_quotes};
    Buf out = {0};
    while (csv_next(&reader)) {
        for (size_t i = 0; i < reader.cells.count; i++) {
            CsvCell cell = reader.cells.items[i];
            if (cell.quoted || cell.text.len) json_add_quoted(&out, csv_cell_text(arena, cell));
            buf_add_char(&out, ',');
        }
        buf_add_char(&out, '\n');
    }
    require_of(!reader.problem, text);
    return buf_finish(&out, arena);
}

/* What must not change. */
static Str content_of(Arena *arena, const Document *document) {
    Buf out = {0};
    if (document->dialect.delimiter) return cells_of(arena, document->text, &document->dialect);
    require(document_write(document, &out));
    return buf_finish(&out, arena);
}

/* An encoder may be wrong, if verifying sees it. What passes must restore to the source, which is checked apart. */
static void check_encoding(Arena *arena, const Document *document, Str name, Str source, const Encoding *encoding,
                           TokenCounter *counter) {
    Buf sidecar = {0};
    Buf restored = {0};
    Label label;
    Error err;
    if (sidecar_encode(document, name, encoding, TIER_EXPERIMENTAL, counter, &sidecar)) {
        Str text = buf_str(&sidecar);
        require_ok(sidecar_read_label(name, text, &label, &err), err);
        bool verified = sidecar_compare(name, text, &label, document, &err);
        /* The one encoding that is winnow's own holds everything that it accepts. */
        require_of(verified || !str_is(S("table"), encoding->name), text);
        if (verified) {
            require_ok(sidecar_restore(name, text, &label, &restored, &err), err);
            const Dialect *dialect = &document->dialect;
            require_equal(dialect->delimiter ? cells_of(arena, buf_str(&restored), dialect) : buf_str(&restored),
                          source);
        }
    }
    buf_free(&restored);
    buf_free(&sidecar);
}

static void check_round_trip(Arena *arena, Str name, Str bytes) {
    Document document;
    if (read_document(arena, name, bytes, &document) && !document.declined) {
        Str source = content_of(arena, &document);
        TokenCounter counter = token_counter_new(tokenizer_o200k(), 0);
        if (!document.dialect.delimiter) {
            Document again;
            require_of(read_document(arena, name, source, &again), source);
            require_equal(content_of(arena, &again), source);
            document_free(&again);
        }
        for (const Encoding *const *encoding = ENCODINGS; *encoding; encoding++)
            check_encoding(arena, &document, name, source, *encoding, &counter);
        token_counter_free(&counter);
    }
    document_free(&document);
}

static void json_file(Arena *arena, Str input) { check_round_trip(arena, S("data.json"), input); }
static void jsonl_file(Arena *arena, Str input) { check_round_trip(arena, S("data.jsonl"), input); }
static void csv_file(Arena *arena, Str input) { check_round_trip(arena, S("data.csv"), input); }
static void tsv_file(Arena *arena, Str input) { check_round_trip(arena, S("data.tsv"), input); }

/* Whatever a stream holds, it comes out as it is, or as a view that restores and is left alone the second time. */
static void stream(Arena *arena, Str input) {
    ShrinkOptions options = {.tokenizer = tokenizer_o200k()};
    Shrunk shrunk;
    Label label;
    Error err;
    Str name = S("standard input");
    if (!shrink(arena, input, &options, &shrunk, &err)) require_named(err, name);
    if (!shrunk.encoding) {
        require_equal(shrunk.text, input);
        return;
    }
    Str view = shrunk.text;
    Buf restored = {0};
    require_ok(sidecar_read_label(name, view, &label, &err) && sidecar_restore(name, view, &label, &restored, &err),
               err);
    buf_free(&restored);
    shrink(arena, view, &options, &shrunk, &err);
    require_equal(shrunk.text, view);
}

/* The preview has readers of its own, which must accept all that the others do. The first byte picks the kind. */
static void preview(Arena *arena, Str input) {
    static const char *const NAMES[] = {"data.json", "data.jsonl", "data.csv", "data.tsv"};
    uint8_t choice = input.len ? (uint8_t)input.data[0] : 0;
    Str bytes = str_skip(input, 1);
    Str name = fuzz_file(NAMES[choice % COUNT_OF(NAMES)], bytes);
    PreviewOptions options = {tokenizer_o200k(), PREVIEW_BUDGET_MIN, .json = choice & 4};
    Buf out = {0};
    Error err;
    if (preview_file(name, &options, &out, &err)) {
        require_of(tokens_count(options.tokenizer, buf_str(&out)) <= options.budget, buf_str(&out));
        require_of(fuzz_is_utf8(buf_str(&out)), buf_str(&out));
        if (options.json) fuzz_require_json(arena, buf_str(&out));
    } else {
        Document document;
        require_named(err, name);
        require_ok(!read_document(arena, name, bytes, &document) || document.declined, err);
        document_free(&document);
    }
    buf_free(&out);
}

const FuzzPart FUZZ_PARTS[] = {
    {'j', json_file}, {'l', jsonl_file}, {'c', csv_file}, {'t', tsv_file}, {'p', preview}, {'s', stream}, {0},
};
