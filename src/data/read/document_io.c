#include "data/read/document_io.h"

#include "base/text/utf8.h"
#include "data/read/format.h"
#include "data/read/grid.h"
#include "data/read/spelling.h"
#include "os/charsets.h"

enum { TYPICAL_NODE_BYTES = 6 };

const Kind *document_kind(Str format, Str name, Str bytes, bool is_whole) {
    if (!format.len && kind_of_path(name)) return kind_of_path(name);
    if (format_is_gzip(bytes)) return NULL;
    Str start = str_slice(bytes, 0, FORMAT_START_BYTES);
    is_whole = is_whole && start.len == bytes.len;
    if (!is_whole) start = utf8_without_half_character(start);
    Arena scratch = {0};
    Format found = format_detect(format, name, text_decode(&scratch, start).text, is_whole);
    arena_free(&scratch);
    return format_kind(found);
}

/* What a spreadsheet on Western Windows saves: accents here and there among ASCII. Text in another alphabet has long
 * runs of such bytes; and if some of it were UTF-8, two spellings would read as one letter. This is the rule of the
 * label "in Windows-1252", and no detector's guess, so that a stored sidecar verifies for ever: see
 * docs/maintainers/libraries.md. */
bool document_looks_western(Str bytes) {
    enum { ACCENTS_IN_A_ROW_MAX = 3 };
    size_t run = 0;
    for (size_t at = 0; at < bytes.len; at++) {
        uint32_t ignored;
        run = (uint8_t)bytes.data[at] < 0x80 ? 0 : run + 1;
        if (run > ACCENTS_IN_A_ROW_MAX || (run && utf8_decode(bytes, at, &ignored))) return false;
    }
    return true;
}

static bool read_as_western(Arena *arena, Str bytes, Document *document) {
    if (!document_looks_western(bytes)) return false;
    Buf text = {0};
    document->dialect.windows_1252 = text_convert(CHARSET_WESTERN, &bytes, false, &text);
    document->text = buf_finish(&text, arena);
    return document->dialect.windows_1252;
}

bool document_decode(Arena *arena, const Kind *kind, Str name, Str bytes, Document *out, Error *err) {
    DecodedText decoded = text_decode(arena, bytes);
    bool utf16 = text_is_utf16(decoded.encoding);
    *out = (Document){.dialect = {.kind = kind, .delimiter = kind->delimiter, .utf16 = utf16}, .text = decoded.text};
    if (decoded.encoding == TEXT_BINARY) {
        return document_error(name, bytes, str_find_char(bytes, '\0'), "a NUL byte: this is not UTF-8 or UTF-16 text",
                              err);
    }
    if (decoded.guessed && utf16) {
        return document_error(name, decoded.text, str_find(decoded.text, S("\xEF\xBF\xBD")), "invalid UTF-16", err);
    }
    if (!decoded.guessed || (kind->delimiter && read_as_western(arena, bytes, out))) return true;
    return document_error(name, bytes, utf8_valid_length(bytes), "invalid UTF-8; save the file as UTF-8", err);
}

static const char *scan_whole(JsonTape *tape, Str text, size_t *at, const char *if_more) {
    const char *problem = json_scan(tape, text, at);
    return problem || *at == text.len ? problem : if_more;
}

static bool is_blank(Str line) {
    while (line.len && (line.data[0] == ' ' || line.data[0] == '\t' || line.data[0] == '\r')) line = str_skip(line, 1);
    return !line.len;
}

static bool parse_lines(Str name, Document *document, Error *err) {
    Str text = document->text;
    Str rest = text;
    char line_end = str_find_char(text, '\n') == STR_NONE ? '\r' : '\n';
    size_t root = json_tape_add(&document->tape, JSON_ARRAY, text);
    for (Str line; str_next(&rest, line_end, &line);) {
        size_t at = 0;
        if (is_blank(line)) continue;
        const char *problem = scan_whole(&document->tape, line, &at, "more text after the line's value");
        if (problem) return document_error(name, text, (size_t)(line.data - text.data) + at, problem, err);
    }
    json_tape_close(&document->tape, root);
    return true;
}

static bool check_size(Str name, Str text, Error *err) {
    return text.len <= DOCUMENT_BYTES_MAX ||
           error_set(err, ERROR_LIMIT, "%.*s: more than %d bytes cannot be read whole", STR_ARG(name),
                     DOCUMENT_BYTES_MAX);
}

bool document_parse_value(Arena *arena, Str name, Document *document, Error *err) {
    size_t at = 0;
    const char *problem = scan_whole(&document->tape, document->text, &at,
                                     "more text after the value; several values need one line each");
    if (problem) return document_error(name, document->text, at, problem, err);
    spelling_normalize(arena, document->text, &document->tape);
    return true;
}

bool document_parse(Arena *arena, Str name, Document *document, Error *err) {
    if (!check_size(name, document->text, err)) return false;
    const Kind *kind = kind_of_text(document->dialect.kind, document->text);
    if (kind != document->dialect.kind)
        vec_push(arena, &document->notes, str_format(arena, "read as %s, despite its extension", kind->title));
    document->dialect.kind = kind;
    if (!str_trim(document->text).len) return document_error(name, S(""), 0, "the file is empty", err);
    /* Room that is never used costs no memory, whereas growing in steps leaves copies behind. */
    document->tape.room = document->text.len / TYPICAL_NODE_BYTES + 1;
    document->tape.nodes = memory_resize(NULL, document->tape.room, sizeof(Json));
    if (kind->delimiter) return grid_read(arena, name, document, err);
    if (!kind->by_line) return document_parse_value(arena, name, document, err);
    if (!parse_lines(name, document, err)) return false;
    spelling_normalize(arena, document->text, &document->tape);
    return true;
}

/* A number or a word must have a line to itself, or "[1] 2 3", which is likelier to be a log's line, would be data. */
static bool runs_into_next(const Json *value, Str text, size_t next) {
    if (value->type >= JSON_ARRAY || next == text.len) return false;
    Str gap = str_slice(text, (size_t)(value->start - text.data) + value->len, next);
    return str_find_char(gap, '\n') == STR_NONE;
}

/* Gives how many values were whole, and NULL or else the cause, with `*at` at the place. */
static const char *scan_values(Document *document, size_t *at, size_t *count) {
    JsonTape *tape = &document->tape;
    tape->count = 0;
    size_t root = json_tape_add(tape, JSON_ARRAY, document->text);
    for (*count = 0; *at < document->text.len; ++*count) {
        size_t value = tape->count;
        const char *problem = json_scan(tape, document->text, at);
        if (problem) return problem;
        if (runs_into_next(&tape->nodes[value], document->text, *at)) return "more text after the value";
    }
    json_tape_close(tape, root);
    return NULL;
}

bool document_parse_any(Arena *arena, Str name, Document *document, Error *err) {
    if (document_parse(arena, name, document, err)) return true;
    bool was_scanned = document->tape.nodes != NULL;
    if (!was_scanned || document->dialect.kind->delimiter) return false;
    size_t at = 0;
    size_t count;
    const char *problem = scan_values(document, &at, &count);
    /* Reading by lines, or as one value, has said where the fault is, unless it stopped at a sound value's end. */
    bool is_better_placed = count && !document->dialect.kind->by_line;
    if (problem) return is_better_placed && document_error(name, document->text, at, problem, err);
    document->dialect.kind = format_kind(FORMAT_JSON_VALUES);
    document->dialect.concatenated = true;
    document->notes.count = 0;
    vec_push(arena, &document->notes, S("read as concatenated JSON values"));
    spelling_normalize(arena, document->text, &document->tape);
    return true;
}

bool document_write(const Document *document, Buf *out) {
    const Json *root = document_root(document);
    if (document->dialect.kind->delimiter) return grid_write(document, out);
    if (!document->dialect.kind->by_line) {
        spelling_add_value(out, root);
        buf_add_char(out, '\n');
        return true;
    }
    if (root->type != JSON_ARRAY) return false;
    JSON_EACH (line, root) {
        spelling_add_value(out, line);
        buf_add_char(out, '\n');
    }
    return true;
}
