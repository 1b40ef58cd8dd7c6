#include "data/preview/preview.h"

#include "base/text/path.h"
#include "base/text/utf8.h"
#include "data/preview/first_query.h"

enum { NAME_BYTES_MAX = 60, FEW_SHEETS = 3, FEW_VALUES = 3 };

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

static bool fit_every_field(Fitter *fitter, Detail *detail) {
    const View *view = fitter->view;
    for (size_t i = 0; i < COUNT_OF(DETAILS); i++) {
        *detail = DETAILS[i];
        detail->query = view->query.len > 0;
        detail->sheets = detail->terse ? FEW_SHEETS : SIZE_MAX;
        detail->fields = view->fields.count;
        if (fits(fitter, *detail, fitter->options->budget)) return true;
        /* The main records keep their values before other lists keep their fields. */
        detail->fields = view->main_fields;
        bool may_drop = view->main_fields < view->fields.count && detail->values <= FEW_VALUES;
        if (may_drop && fits(fitter, *detail, fitter->options->budget)) return true;
    }
    return false;
}

static bool fit(Fitter *fitter) {
    size_t budget = fitter->options->budget;
    size_t too_many = fitter->view->fields.count + 1;
    Detail detail;
    if (!fit_every_field(fitter, &detail)) {
        /* A sample must not crowd out the fields, and only a very long path keeps the query out. */
        detail.fields = 0;
        if (!fits(fitter, detail, budget / 2)) detail.samples = 0;
        if (!fits(fitter, detail, budget)) detail.sheets = 0;
        if (!fits(fitter, detail, budget)) detail.query = false;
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

static bool write_preview(Arena *arena, const Scan *scan, const PreviewOptions *options, Buf *out, Error *err) {
    View view = view_new(arena, scan, utf8_truncate(path_name(scan->source->file->name), NAME_BYTES_MAX));
    view.query = first_query(arena, &view, options->format, options->is_for_tool);
    Fitter fitter = {&view, options, token_counter_new(options->tokenizer, options->budget), {0}};
    bool ok = fit(&fitter) || error_set(err, ERROR_USAGE, "a budget of %zu cannot hold the heading", options->budget);
    if (ok) buf_add(out, buf_str(&fitter.text));
    token_counter_free(&fitter.counter);
    buf_free(&fitter.text);
    return ok;
}

bool preview_file(Str path, const PreviewOptions *options, Buf *out, Error *err) {
    Arena arena = {0};
    DataFile file;
    Source source;
    Scan scan = {0};
    bool ok = data_file_open(&arena, path, options->format, (Onlooker){options->progress, options->stop}, &file, err) &&
              source_open(&file, options->part, &source, err) && scan_source(&source, &scan, err) &&
              write_preview(&arena, &scan, options, out, err);
    scan_free(&scan);
    data_file_close(&file);
    arena_free(&arena);
    return ok;
}
