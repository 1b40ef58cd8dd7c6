#include "data/preview/preview.h"

#include "base/text/path.h"
#include "base/text/utf8.h"
#include "data/preview/view.h"

enum { NAME_BYTES_MAX = 60 };

/* Tried in turn with every field. If none fits, the last is used with fewer fields. */
static const Detail DETAILS[] = {
    {.values = 12, .samples = 8},
    {.values = 6, .samples = 4},
    {.values = 3, .samples = 3},
    {.values = 3, .samples = 2},
    {.values = 3, .samples = 1},
    {.values = 3, .samples = 1, .terse = true},
    {.values = 1, .samples = 1, .terse = true},
    {.values = 0, .samples = 1, .terse = true},
};

typedef struct {
    const View *view;
    const PreviewOptions *options;
    TokenCounter counter;
    Buf text;
} Fitter;

/* Leaves the text at that detail. */
static bool fits(Fitter *fitter, Detail detail, size_t budget) {
    fitter->text.len = 0;
    (fitter->options->json ? view_write_json : view_write_text)(fitter->view, detail, &fitter->text);
    return token_counter_count_up_to(&fitter->counter, buf_str(&fitter->text), budget) <= budget;
}

static bool fit(Fitter *fitter) {
    size_t budget = fitter->options->budget;
    size_t too_many = fitter->view->fields.count;
    Detail detail = {0};
    for (size_t i = 0; i < COUNT_OF(DETAILS); i++) {
        detail = DETAILS[i];
        detail.fields = too_many;
        if (fits(fitter, detail, budget)) return true;
    }
    /* A sample must not crowd out the fields. */
    detail.fields = 0;
    if (!fits(fitter, detail, budget / 2)) {
        detail.samples = 0;
        too_many++;
    }
    while (detail.fields + 1 < too_many) {
        Detail trial = detail;
        trial.fields = (detail.fields + too_many) / 2;
        if (fits(fitter, trial, budget)) {
            detail = trial;
        } else {
            too_many = trial.fields;
        }
    }
    return fits(fitter, detail, budget);
}

static bool write_preview(const Scan *scan, Str path, const PreviewOptions *options, Buf *out, Error *err) {
    Arena scratch = {0};
    View view = view_new(&scratch, scan, utf8_truncate(path_name(path), NAME_BYTES_MAX));
    Fitter fitter = {&view, options, token_counter_new(options->tokenizer, options->budget), {0}};
    bool ok = fit(&fitter) || error_set(err, ERROR_USAGE, "a budget of %zu cannot hold the heading", options->budget);
    if (ok) buf_add(out, buf_str(&fitter.text));
    token_counter_free(&fitter.counter);
    buf_free(&fitter.text);
    arena_free(&scratch);
    return ok;
}

static bool scan_by_kind(const Kind *kind, Str path, Stream *stream, Scan *scan, Error *err) {
    if (!kind) {
        return error_set(err, ERROR_INPUT, "%.*s: only .csv, .json, .jsonl, .ndjson and .tsv files can be previewed",
                         STR_ARG(path));
    }
    return kind->delimiter ? scan_grid(stream, scan, err) : scan_json(stream, scan, err);
}

static bool preview_as(Str path, Dialect dialect, const PreviewOptions *options, Buf *out, Error *err) {
    const Kind *kind = dialect.kind;
    Stream stream;
    if (!stream_open(&stream, path, options->progress, err)) return false;
    Scan scan = {.shape = shape_new(), .dialect = dialect, .bytes = stream.size};
    scan.dialect.utf16 = text_is_utf16(stream.encoding);
    bool ok = scan_by_kind(kind, path, &stream, &scan, err);
    ok = ok && write_preview(&scan, path, options, out, err);
    scan_free(&scan);
    stream_close(&stream);
    return ok;
}

bool preview_file(Str path, const PreviewOptions *options, Buf *out, Error *err) {
    Dialect dialect = {.kind = kind_of_path(path)};
    if (preview_as(path, dialect, options, out, err)) return true;
    return dialect.kind && dialect_retry_with_literal_quotes(&dialect) && preview_as(path, dialect, options, out, err);
}
