#include "data/preview/preview.h"

#include "data/read/format.h"
#include "ops/data/operations.h"
#include "ops/data/reading.h"

static bool run(const Request *request, Reply *reply, Error *err) {
    int64_t budget = request_integer(request, "budget");
    if (budget < PREVIEW_BUDGET_MIN)
        return error_set(err, ERROR_USAGE, "budget must be at least %d", PREVIEW_BUDGET_MIN);
    Patience patience = {.request = request};
    PreviewOptions options = {.tokenizer = tokenizer_o200k(),
                              .budget = (size_t)budget,
                              .json = request->json,
                              .progress = request->progress,
                              .stop = patience_stop(&patience),
                              .format = request_text(request, "format"),
                              .part = request_text(request, "records"),
                              .is_for_tool = reading_is_for_client(request)};
    Str path;
    return reading_path(request, request_text(request, "path"), &path, err) &&
           preview_file(path, &options, &reply->body, err);
}

static const Param PARAMS[] = {
    {"path", PARAM_PATH, PARAM_REQUIRED | PARAM_POSITIONAL, "FILE",
     .help = "CSV, TSV, JSON, JSON Lines, YAML or xlsx, gzipped or not; - is standard input"},
    {"records", PARAM_TEXT, PARAM_RENAMED, "PATH",
     .help = "The records inside a document, as in .log.entries; or a sheet"},
    {"format", PARAM_TEXT, 0, "FORMAT", .help = "What the file holds, if its name misleads", .choices = FORMAT_NAMES},
    {"budget", PARAM_INTEGER, 0, "N", .help = "The most tokens to print", .fallback = PREVIEW_BUDGET_TEXT},
    {0},
};

const Operation OPERATION_PREVIEW = {
    .name = "preview",
    .summary = "Sketch a data file that is too big to read (lossy)",
    .details = "Gives the shape, types, row count, ranges, common values and some records: enough to write a query, "
               "not to answer from. It ends with a query that runs.",
    .examples = "winnow preview events.jsonl --budget 800",
    .params = PARAMS,
    .run = run,
    .shows_data = true,
};
