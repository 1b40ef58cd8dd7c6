#include "code/index/analysis.h"

#include <stdlib.h>

#include "code/parse/parser.h"

enum {
    DEADLINE_MS = 3000,
    DEADLINE_BYTES_PER_MS = 200, /* on top: a fortieth of the usual speed */
};

typedef struct {
    Parser *parser;
    Stemmer *stemmer;
    Compressor compressor;
} Analyst;

void analysis_describe(const Content *content, FileRow *row) {
    row->skip = content->skip;
    if (content->guessed) row->flags |= FILE_GUESSED_ENCODING;
    if (content->generated) row->flags |= FILE_GENERATED;
    if (content->masked) row->flags |= FILE_MASKED;
    if (!content->skip) {
        row->format = str_from(row->flags & FILE_PARSER_FAILED ? "text" : parser_format_of(row->path, content->text));
        row->hash = file_content_hash(row->format, content->text);
    }
    row->version = file_language_version(row);
}

void analysis_submit(Workers *workers, size_t job, const AnalysisRequest *request) {
    Buf message = {0};
    wire_put_str(&message, request->path);
    wire_put_str(&message, request->format);
    wire_put_str(&message, request->outline);
    wire_put_str(&message, request->text);
    wire_put(&message, request->needs_no_keys);
    unsigned deadline_ms = DEADLINE_MS + (unsigned)(request->text.len / DEADLINE_BYTES_PER_MS);
    workers_submit(workers, job, buf_str(&message), deadline_ms);
    buf_free(&message);
}

static Analyst *analyst_new(void) {
    Analyst *analyst = memory_zeroed(1, sizeof *analyst);
    analyst->parser = parser_new();
    analyst->stemmer = stemmer_new(STEMMER_FOR_CORPUS);
    return analyst;
}

static void analyst_free(void *state) {
    Analyst *analyst = state;
    parser_free(analyst->parser);
    stemmer_free(analyst->stemmer);
    compressor_free(&analyst->compressor);
    free(analyst);
}

static void analyse(void **state, Str input, Buf *output) {
    if (!*state) *state = analyst_new();
    Analyst *analyst = *state;
    Arena arena = {0};
    Reader in = {.rest = input};
    Str path = wire_get_str(&in);
    Str format = wire_get_str(&in);
    Str known = wire_get_str(&in);
    Str text = wire_get_str(&in);
    bool needs_no_keys = wire_get(&in);
    Outline outline;
    if (!outline_decode(&analyst->compressor, &arena, known, &outline)) {
        outline = parser_outline(analyst->parser, &arena, format, text);
        known = outline_encode(&analyst->compressor, &arena, &outline);
    }
    FileKeys keys = {S(""), S(""), 0};
    if (!needs_no_keys) keys = keys_collect(&arena, analyst->stemmer, path, text, &outline);
    wire_put_str(output, known);
    wire_put_str(output, keys.keys);
    wire_put_str(output, keys.sizes);
    wire_put(output, keys.terms);
    wire_put(output, outline_own_count(&outline) - 1 + outline.refs.count + outline.imports.count);
    wire_put(output, outline.error_line > 0);
    arena_free(&arena);
}

const WorkerType ANALYSIS_WORKER = {"analysis", analyse, analyst_free};

bool analysis_decode(WorkerResult result, Analysis *out) {
    if (result.lost) return false;
    Reader in = {.rest = result.output};
    out->outline = wire_get_str(&in);
    out->keys.keys = wire_get_str(&in);
    out->keys.sizes = wire_get_str(&in);
    out->keys.terms = wire_get32(&in);
    out->edges = wire_get32(&in);
    out->syntax_error = wire_get(&in);
    return !in.failed && out->outline.len;
}
