#include "ops/data/select.h"

#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "data/read/document_io.h"
#include "data/select/report.h"
#include "data/verify/verify.h"
#include "hosts/table.h"
#include "ops/data/operations.h"
#include "os/data_dir.h"
#include "os/fs.h"

static bool read_size(const Request *request, const char *name, size_t *out, Error *err) {
    int64_t value = request_integer(request, name);
    *out = (size_t)value;
    return value >= 0 || error_set(err, ERROR_USAGE, "%s must not be negative", name);
}

/* Where nothing can be written, the data directory may still have the sidecar. A failure to write is left to each file
 * that needs to, since that file can be read as it is. */
static Str choose_data_dir(const Request *request) {
    Str data_dir = data_dir_for_writing(request->arena, request->data_dir, "sidecars");
    Error ignored;
    if (!data_dir.len) return request->data_dir;
    data_dir_prepare(request->arena, data_dir, &ignored);
    return data_dir;
}

static bool read_options(const Request *request, SelectOptions *options, Error *err) {
    Arena *arena = request->arena;
    *options = (SelectOptions){.adapter = request_text(request, "adapter"),
                               .data_dir = choose_data_dir(request),
                               .tier = tier_find(request_text(request, "candidate_tier")),
                               .format = request_text(request, "format"),
                               .min_savings_ratio = request_number(request, "min_savings_ratio"),
                               .include_candidates = request_flag(request, "include_candidates"),
                               .verify_report = request_flag(request, "verify_report")};
    if (options->min_savings_ratio < 0) return error_set(err, ERROR_USAGE, "min_savings_ratio must not be negative");
    if (options->format.len && options->tier != TIER_BEST) {
        return error_set(err, ERROR_USAGE, "format needs the best tier: the others go by the extension alone");
    }
    if (!read_size(request, "max_bytes", &options->max_bytes, err) ||
        !read_size(request, "min_saved_tokens", &options->min_saved_tokens, err) ||
        !read_size(request, "preview_above_tokens", &options->preview_above_tokens, err) ||
        !read_size(request, "max_cache_bytes", &options->max_cache_bytes, err) ||
        !fs_resolve(arena, request_text(request, "cwd"), &options->cwd, err)) {
        return false;
    }
    options->out_dir = request_has(request, "out_dir")
                           ? select_resolve(arena, options->cwd, request_text(request, "out_dir"))
                           : path_join(arena, options->data_dir, S("sidecars"));
    StrList settings = hosts_model_settings(arena, options->cwd);
    return profile_resolve(arena, request_text(request, "model"), request_text(request, "model_provider"), &settings,
                           &options->profile, err);
}

enum { COLUMN_COUNT = 5 };

typedef struct {
    Str cells[COLUMN_COUNT];
} Line;

static Str printable(Arena *arena, Str text) {
    Buf out = {0};
    text_add_one_line(&out, text);
    return buf_finish(&out, arena);
}

static Str describe_saving(Arena *arena, size_t raw, size_t tokens) {
    return str_format(arena, "%lld (%.0f%%)", (long long)raw - (long long)tokens, 100 * savings_ratio(raw, tokens));
}

static Line line_of(Arena *arena, Str path, const Selection *selection) {
    bool selected = selection->decision == DECISION_SELECTED;
    return (Line){{printable(arena, path), str_from(DECISION_NAMES[selection->decision]),
                   selected ? str_from(candidate_name(&selection->best)) : S("-"),
                   selected ? describe_saving(arena, selection->raw_tokens, selection->best.tokens) : S("0"),
                   printable(arena, selection_read_path(selection))}};
}

static void add_line(Buf *out, const Line *line, const size_t *widths) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        buf_add(out, line->cells[i]);
        if (i + 1 < COLUMN_COUNT) buf_format(out, "%*s", (int)(widths[i] - utf8_count(line->cells[i]) + 2), "");
    }
    buf_add_char(out, '\n');
}

static void add_remark(Arena *arena, Buf *out, const char *lead, Str text) {
    if (text.len) buf_format(out, "  %s%s\n", lead, printable(arena, text).data);
}

static void add_remarks(Arena *arena, Buf *out, const SelectOptions *options, const Selection *selection) {
    add_remark(arena, out, "", selection->error);
    if (selection->decision == DECISION_TOO_LARGE) {
        buf_format(out, "  %zu bytes, over the limit of %zu: raise --max-bytes, or try 'winnow preview'\n",
                   selection->bytes, options->max_bytes);
    }
    for (size_t i = 0; i < selection->notes.count; i++) {
        if (!str_is(selection->notes.items[i], NOTE_VERIFIED)) add_remark(arena, out, "", selection->notes.items[i]);
    }
    for (size_t i = 0; i < selection->candidate_count; i++) {
        buf_format(out, "  %-13s %zu tokens\n", candidate_name(&selection->candidates[i]),
                   selection->candidates[i].tokens);
    }
    add_remark(arena, out, "lossy preview: ", selection->preview_path);
}

static void write_text(Arena *arena, const SelectOptions *options, const StrList *paths, const Selection *selections,
                       Buf *out) {
    Line *lines = ARENA_NEW(arena, Line, paths->count + 1);
    size_t widths[COLUMN_COUNT] = {0};
    lines[0] = (Line){{S("file"), S("decision"), S("format"), S("saved"), S("read_path")}};
    for (size_t i = 0; i < paths->count; i++) lines[i + 1] = line_of(arena, paths->items[i], &selections[i]);
    for (size_t i = 0; i <= paths->count; i++) {
        for (size_t k = 0; k < COLUMN_COUNT; k++) widths[k] = MAX(widths[k], utf8_count(lines[i].cells[k]));
    }
    for (size_t i = 0; i <= paths->count; i++) {
        add_line(out, &lines[i], widths);
        if (i) add_remarks(arena, out, options, &selections[i - 1]);
    }
    Totals totals = report_totals(selections, paths->count);
    buf_format(out, "saved %s of %zu token%s, %s for %s\n",
               describe_saving(arena, totals.raw_tokens, totals.selected_tokens).data, totals.raw_tokens,
               plural(totals.raw_tokens), model_count_label(&options->profile.model),
               printable(arena, options->profile.slug).data);
}

bool select_run(const Request *request, Selected *out, Error *err) {
    Arena *arena = request->arena;
    const StrList *paths = request_list(request, "paths");
    SelectOptions *options = &out->options;
    if (!read_options(request, options, err)) return false;
    out->selections = select_files(arena, options, paths, request->progress);
    out->count = paths->count;

    Buf report = {0};
    report_write(options, out->selections, out->count, &report);
    out->report = buf_finish(&report, arena);
    if (options->verify_report && !verify_report(S("the report"), out->report, true, err)) return false;
    if (!request_has(request, "report_out")) return true;
    Str path = select_resolve(arena, options->cwd, request_text(request, "report_out"));
    return report_save(path, out->report, out->selections, out->count, err);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Selected selected;
    if (!select_run(request, &selected, err)) return false;
    if (request->json) {
        buf_add(&reply->body, selected.report);
    } else {
        write_text(request->arena, &selected.options, request_list(request, "paths"), selected.selections,
                   &reply->body);
    }
    return true;
}

static const Param PARAMS[] = {
    {"paths", PARAM_PATH, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_REPEATED, "PATH",
     .help = "Local files of JSON, JSON Lines, CSV or TSV"},
    {"format", PARAM_TEXT, 0, "FORMAT", .help = "What the files are, whatever their names",
     .choices = DOCUMENT_FORMATS},
    {"cwd", PARAM_PATH, 0, "DIR", .help = "What relative paths start from", .fallback = "."},
    {"model", PARAM_TEXT, 0, "NAME", .help = "Whose tokens to count; " PROFILE_DEFAULT_MODEL " unless given"},
    {"model_provider", PARAM_TEXT, 0, "NAME", .help = "The provider to name in the report"},
    {"adapter", PARAM_TEXT, 0, "NAME", .help = "The caller to name in the report", .fallback = "generic-cli"},
    {"candidate_tier", PARAM_TEXT, 0, "TIER", .help = "Which formats to try", .fallback = "best",
     .choices = TIER_NAMES},
    {"min_savings_ratio", PARAM_NUMBER, 0, "RATIO", .help = "The least share of tokens worth saving",
     .fallback = SELECT_MIN_SAVINGS_RATIO},
    {"min_saved_tokens", PARAM_INTEGER, 0, "N", .help = "The fewest tokens worth saving",
     .fallback = SELECT_MIN_SAVED_TOKENS},
    {"max_bytes", PARAM_INTEGER, 0, "N", .help = "Leave larger files alone", .fallback = SELECT_MAX_BYTES},
    {"out_dir", PARAM_PATH, PARAM_LOCAL, "DIR", .help = "Where sidecars go, in place of the data directory"},
    {"max_cache_bytes", PARAM_INTEGER, PARAM_LOCAL, "N", .help = "Remove the least recently used sidecars above this",
     .fallback = SELECT_MAX_CACHE_BYTES},
    {"report_out", PARAM_PATH, PARAM_LOCAL, "FILE", .help = "Also save the JSON report"},
    {"preview_above_tokens", PARAM_INTEGER, 0, "N",
     .help = "Also write a lossy preview of a file that still costs more"},
    {"include_candidates", PARAM_FLAG, 0, NULL, .help = "List what every format would cost"},
    {"verify_report", PARAM_FLAG, 0, NULL, .help = "Check the report against the files before printing it"},
    {0},
};

const Operation OPERATION_SELECT = {
    .name = "select",
    .summary = "Find the cheapest lossless format of data files",
    .details =
        "Read each file's read_path. It is a sidecar that has been decoded and compared with the source when the "
        "decision is 'selected', and the source itself otherwise: 'raw_best' means that it is the cheapest already. A "
        "file that cannot be read gets the decision "
        "'error'; the others are still done, and the exit status is 0.",
    .examples = "winnow select orders.json events.jsonl\n"
                "winnow select --model claude-opus-4-6 --report-out report.json --verify-report data/*.csv",
    .params = PARAMS,
    .run = run,
};
