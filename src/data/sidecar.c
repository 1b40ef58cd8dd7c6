#include "data/sidecar.h"

#include "base/text.h"
#include "base/utf8.h"
#include "data/csv.h"
#include "data/spelling.h"

/* The phrases of a label that are read back. */
#define ON_DISK " view, lossless. On disk: "
#define IN_UTF16 " in UTF-16"
#define SPLIT_BY " split by "
#define TAB_WORD "tab"
#define QUOTED_EMPTIES " with \"\" cells"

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
        buf_format(out, ", %s%zu %s%s", is_plain_json ? "an array of " : "", count, kind->unit, plural(count));
    }
}

/* Without the warning, models write code against the view in place of the file. */
static void add_label(Buf *out, const Document *document, Str name, const Encoding *encoding) {
    const Dialect *dialect = &document->dialect;
    buf_format(out, SIDECAR_MAGIC SIDECAR_VERSION " %s" ON_DISK "%s", encoding->name, dialect->kind->title);
    if (dialect->utf16) buf_add(out, S(IN_UTF16));
    if (dialect->delimiter != dialect->kind->delimiter) {
        buf_add(out, S(SPLIT_BY));
        buf_add(out, dialect->delimiter == '\t' ? S(TAB_WORD) : (Str){&dialect->delimiter, 1});
    }
    if (dialect->quoted_empties) buf_add(out, S(QUOTED_EMPTIES));
    add_shape(out, document);
    buf_add(out, S(". Code and edits must target the original, "));
    text_add_one_line(out, name);
    buf_add_char(out, ']');
}

static void prepend(Buf *buf, Str text) {
    buf_reserve(buf, text.len);
    memmove(buf->data + text.len, buf->data, buf->len);
    memcpy(buf->data, text.data, text.len);
    buf->len += text.len;
}

bool sidecar_encode(const Document *document, Str name, const Encoding *encoding, TokenCounter *counter, Buf *out) {
    Arena scratch = {0};
    Encoder encoder = {.encoding = encoding, .arena = &scratch, .document = document, .counter = counter, .out = out};
    out->len = 0;
    bool ok = encoding->encode(&encoder);
    if (ok) {
        Buf line = {0};
        add_label(&line, document, name, encoding);
        buf_format(&line, "%s%s%.*s\n", *encoding->legend ? " " : "", encoding->legend,
                   STR_ARG(buf_str(&encoder.legend)));
        prepend(out, buf_str(&line));
        buf_free(&line);
    }
    buf_free(&encoder.legend);
    arena_free(&scratch);
    return ok;
}

static bool read_dialect(Decoder *line, Dialect *dialect) {
    Str title = decoder_take_until(line, " ,.");
    const Kind *kind = KINDS;
    while (kind->name && !str_is(title, kind->title)) kind++;
    *dialect = (Dialect){.kind = kind, .delimiter = kind->delimiter};
    dialect->utf16 = decoder_accept_text(line, S(IN_UTF16));
    if (kind->delimiter && decoder_accept_text(line, S(SPLIT_BY))) {
        dialect->delimiter = decoder_peek(line);
        if (decoder_accept_text(line, S(TAB_WORD))) {
            dialect->delimiter = '\t';
        } else if (!decoder_accept(line, dialect->delimiter) || !dialect->delimiter ||
                   !strchr(CSV_DELIMITERS, dialect->delimiter)) {
            return false;
        }
    }
    dialect->quoted_empties = decoder_accept_text(line, S(QUOTED_EMPTIES));
    return kind->name != NULL;
}

bool sidecar_read_label(Str path, Str sidecar, Label *out, Error *err) {
    Decoder line = {.text = sidecar_instructions(sidecar)};
    if (!decoder_accept_text(&line, S(SIDECAR_MAGIC))) {
        return document_error(path, sidecar, 0, "not a sidecar that winnow wrote: it has no label", err);
    }
    if (!decoder_accept_text(&line, S(SIDECAR_VERSION " "))) {
        return document_error(path, sidecar, line.at, "a later version of winnow wrote this sidecar", err);
    }
    size_t name_at = line.at;
    Str name = decoder_take_until(&line, " ");
    out->encoding = encoding_find(name);
    if (!out->encoding) {
        const char *problem = str_is(name, "preview") ? "a preview is lossy and cannot be restored" : "unknown format";
        return document_error(path, sidecar, name_at, problem, err);
    }
    return (decoder_accept_text(&line, S(ON_DISK)) && read_dialect(&line, &out->dialect)) ||
           document_error(path, sidecar, line.at, "the label does not say what kind of file this was", err);
}

/* The document's text lives in `json`. */
static bool decode(Arena *arena, Str path, Str sidecar, const Label *label, Buf *json, Document *out, Error *err) {
    Decoder decoder = {.encoding = label->encoding,
                       .arena = arena,
                       .dialect = &label->dialect,
                       .text = sidecar,
                       .at = sidecar.len - sidecar_payload(sidecar).len,
                       .out = json};
    *out = (Document){.dialect = label->dialect};
    size_t valid = utf8_valid_length(sidecar);
    if (valid < sidecar.len) return document_error(path, sidecar, valid, "invalid UTF-8", err);
    if (!label->encoding->decode(&decoder) || !decoder_check_size(&decoder)) {
        return document_error(path, sidecar, decoder.at, decoder.problem, err);
    }
    if (str_trim(str_skip(sidecar, decoder.at)).len) {
        return document_error(path, sidecar, decoder.at, "more text after the data", err);
    }
    out->text = buf_str(json);
    return document_parse_value(arena, str_format(arena, "%.*s, once decoded", STR_ARG(path)), out, err);
}

bool sidecar_restore(Str path, Str sidecar, const Label *label, Buf *out, Error *err) {
    Arena scratch = {0};
    Buf json = {0};
    Document document;
    bool ok = decode(&scratch, path, sidecar, label, &json, &document, err) &&
              (document_write(&document, out) || error_set(err, ERROR_INPUT, "%.*s: the data cannot be written as %s",
                                                           STR_ARG(path), label->dialect.kind->title));
    document_free(&document);
    buf_free(&json);
    arena_free(&scratch);
    return ok;
}

static bool same_dialect(const Dialect *a, const Dialect *b) {
    return a->kind == b->kind && a->delimiter == b->delimiter && a->quoted_empties == b->quoted_empties;
}

bool sidecar_compare(Str path, Str sidecar, const Label *label, const Document *source, Error *err) {
    Arena scratch = {0};
    Buf json = {0};
    Document document;
    bool ok = decode(&scratch, path, sidecar, label, &json, &document, err);
    if (ok && !(same_dialect(&label->dialect, &source->dialect) &&
                spelling_equal(document_root(source), document_root(&document)))) {
        ok = error_set(err, ERROR_INPUT, "%.*s does not decode to its source's data", STR_ARG(path));
    }
    document_free(&document);
    buf_free(&json);
    arena_free(&scratch);
    return ok;
}
