#include "data/encodings/sidecar.h"

#include "base/text/text.h"
#include "base/text/utf8.h"
#include "data/read/document_io.h"
#include "data/read/spelling.h"

#define ON_DISK " view, lossless. On disk: "
#define IN_STREAM " view, lossless. Source: "

enum { STREAMS_FROM_VERSION = 2 };

static void add_shape(Buf *out, const Document *document) {
    const Json *rows = document_rows(document);
    const Kind *kind = document->dialect.kind;
    size_t count = json_count(rows);
    /* A blank line is kept, but is no row to a reader. */
    JSON_EACH (row, rows) count -= kind->delimiter && row->span == 1;
    if (rows->type == JSON_OBJECT) {
        buf_format(out, ", an object of %zu key%s", count, plural(count));
    } else if (rows->type == JSON_ARRAY) {
        bool is_plain_json = !kind->by_line && !kind->delimiter;
        const char *unit = document->dialect.concatenated ? "value" : kind->unit;
        buf_format(out, ", %s%zu %s%s", is_plain_json ? "an array of " : "", count, unit, plural(count));
    }
}

/* Without the warning, models write code against the view in place of the file. */
static void add_label(Buf *out, const Document *document, Str name, const Encoding *encoding) {
    bool is_file = name.len > 0;
    unsigned version = MAX(encoding->version, is_file ? 1 : STREAMS_FROM_VERSION);
    buf_format(out, SIDECAR_MAGIC "%u %s%s", version, encoding->name, is_file ? ON_DISK : IN_STREAM);
    dialect_describe(&document->dialect, out);
    add_shape(out, document);
    buf_add_c(out, is_file ? ". Code and edits must target the original, " : ". Code must parse the original");
    text_add_one_line(out, name);
    buf_add_char(out, ']');
}

static void insert(Buf *buf, size_t at, Str text) {
    if (!text.len) return;
    buf_reserve(buf, text.len);
    memmove(buf->data + at + text.len, buf->data + at, buf->len - at);
    memcpy(buf->data + at, text.data, text.len);
    buf->len += text.len;
}

static bool run_encoder(Encoder *encoder, Str name) {
    const Encoding *encoding = encoder->encoding;
    Buf *out = encoder->out;
    out->len = 0;
    add_label(out, encoder->document, name, encoding);
    buf_format(out, "%s%s\n", *encoding->legend ? " " : "", encoding->legend);
    size_t legend_end = out->len - 1;
    bool ok = encoding->encode(encoder);
    if (ok) insert(out, legend_end, buf_str(&encoder->legend));
    buf_free(&encoder->legend);
    arena_free(encoder->arena);
    return ok;
}

bool sidecar_encode(const Document *document, Str name, const Encoding *encoding, Tier tier, TokenCounter *counter,
                    Buf *out) {
    Arena scratch = {0};
    Encoder encoder = {encoding, tier, &scratch, document, counter, out, .drain_at = SIZE_MAX, .limit = SIZE_MAX};
    return run_encoder(&encoder, name);
}

bool sidecar_costs_less(const Document *document, Str name, const Encoding *encoding, Tier tier, TokenCounter *counter,
                        size_t limit) {
    Arena scratch = {0};
    Buf out = {0};
    Encoder encoder = {encoding, tier, &scratch, document, counter, &out, .drain_at = DRAIN_BYTES, .limit = limit};
    bool less = run_encoder(&encoder, name) && encoder.drained < limit;
    size_t left = limit - encoder.drained;
    less = less && token_counter_count_up_to(counter, buf_str(&out), left) < left;
    buf_free(&out);
    return less;
}

bool sidecar_read_label(Str path, Str sidecar, Label *out, Error *err) {
    Decoder line = {.text = sidecar_instructions(sidecar)};
    if (!decoder_accept_text(&line, S(SIDECAR_MAGIC))) {
        return document_error(path, sidecar, 0, "not a sidecar that winnow wrote: it has no label", err);
    }
    /* Each version only adds to the one before, so one decoder reads them all. */
    size_t version_at = line.at;
    size_t version;
    if (!decoder_take_count(&line, &version) || version > SIDECAR_VERSION_LATEST || !decoder_accept(&line, ' ')) {
        return document_error(path, sidecar, version_at, "a later version of winnow wrote this sidecar", err);
    }
    size_t name_at = line.at;
    Str name = decoder_take_until(&line, " ");
    out->encoding = encoding_find(name);
    if (!out->encoding) {
        const char *problem = str_is(name, "preview") ? "a preview is lossy and cannot be restored" : "unknown format";
        return document_error(path, sidecar, name_at, problem, err);
    }
    bool has_source = decoder_accept_text(&line, S(ON_DISK)) || decoder_accept_text(&line, S(IN_STREAM));
    return (has_source && dialect_read(str_skip(line.text, line.at), &out->dialect)) ||
           document_error(path, sidecar, line.at, "the label does not say what kind of file this was", err);
}

/* Appends the data as JSON. With `match`, only the end of it is left there. */
static bool decode(Arena *arena, Str path, Str sidecar, const Label *label, Match *match, Buf *json, Error *err) {
    Decoder decoder = {.encoding = label->encoding,
                       .arena = arena,
                       .dialect = &label->dialect,
                       .text = sidecar,
                       .at = sidecar.len - sidecar_payload(sidecar).len,
                       .out = json,
                       .match = match};
    size_t valid = utf8_valid_length(sidecar);
    if (valid < sidecar.len) return document_error(path, sidecar, valid, "invalid UTF-8", err);
    if (!label->encoding->decode(&decoder) || !decoder_end_value(&decoder)) {
        return document_error(path, sidecar, decoder.at, decoder.problem, err);
    }
    return !str_trim(str_skip(sidecar, decoder.at)).len ||
           document_error(path, sidecar, decoder.at, "more text after the data", err);
}

/* The document's text lives in `json`. */
static bool parse(Arena *arena, Str path, Str sidecar, const Label *label, Buf *json, Document *out, Error *err) {
    *out = (Document){.dialect = label->dialect};
    if (!decode(arena, path, sidecar, label, NULL, json, err)) return false;
    out->text = buf_str(json);
    return document_parse_value(arena, str_format(arena, "%.*s, once decoded", STR_ARG(path)), out, err);
}

bool sidecar_restore(Str path, Str sidecar, const Label *label, Buf *out, Error *err) {
    Arena scratch = {0};
    Buf json = {0};
    Document document;
    bool ok = parse(&scratch, path, sidecar, label, &json, &document, err) &&
              (document_write(&document, out) || error_set(err, ERROR_INPUT, "%.*s: the data cannot be written as %s",
                                                           STR_ARG(path), label->dialect.kind->title));
    document_free(&document);
    buf_free(&json);
    arena_free(&scratch);
    return ok;
}

static bool same_dialect(const Dialect *a, const Dialect *b) {
    return a->kind == b->kind && a->delimiter == b->delimiter && a->quoted_empties == b->quoted_empties &&
           a->literal_quotes == b->literal_quotes && a->no_header == b->no_header;
}

static bool ends_match(Match *match, const Buf *json) {
    return (!json->len || match_next(match, buf_str(json))) && match_is_complete(match);
}

/* The quick way, which is enough for a sound sidecar that winnow wrote. */
static bool matches_as_spelled(Str sidecar, const Label *label, const Json *source) {
    Arena scratch = {0};
    Buf json = {0};
    Match match;
    Error ignored;
    match_start(&match, source);
    bool ok = decode(&scratch, S(""), sidecar, label, &match, &json, &ignored) && ends_match(&match, &json);
    buf_free(&json);
    arena_free(&scratch);
    return ok;
}

static bool matches_respelled(const Json *decoded, const Json *source) {
    Buf json = {0};
    Match match;
    match_start(&match, source);
    spelling_add_value(&json, decoded);
    bool ok = ends_match(&match, &json);
    buf_free(&json);
    return ok;
}

bool sidecar_compare(Str path, Str sidecar, const Label *label, const Document *source, Error *err) {
    bool same_kind = same_dialect(&label->dialect, &source->dialect);
    if (same_kind && matches_as_spelled(sidecar, label, document_root(source))) return true;
    Arena scratch = {0};
    Buf json = {0};
    Document document;
    bool ok = parse(&scratch, path, sidecar, label, &json, &document, err);
    if (ok && !(same_kind && matches_respelled(document_root(&document), document_root(source)))) {
        ok = error_set(err, ERROR_INPUT, "%.*s does not decode to its source's data", STR_ARG(path));
    }
    document_free(&document);
    buf_free(&json);
    arena_free(&scratch);
    return ok;
}
