#include "data/preview/preview.h"

#include "data/select/select.h"
#include "ops/data/operations.h"

static bool run(const Request *request, Reply *reply, Error *err) {
    Str path = request_text(request, "path");
    int64_t budget = request_integer(request, "budget");
    if (budget < PREVIEW_BUDGET_MIN)
        return error_set(err, ERROR_USAGE, "budget must be at least %d", PREVIEW_BUDGET_MIN);
    PreviewOptions options = {tokenizer_o200k(), (size_t)budget, request->json, request->progress};
    return select_check_local(path, err) && preview_file(path, &options, &reply->body, err);
}

static const Param PARAMS[] = {
    {"path", PARAM_PATH, PARAM_REQUIRED | PARAM_POSITIONAL, "FILE",
     .help = "A .json, .jsonl, .ndjson, .csv or .tsv file of any size"},
    {"budget", PARAM_INTEGER, 0, "N", .help = "The most tokens to print", .fallback = PREVIEW_BUDGET_TEXT},
    {0},
};

const Operation OPERATION_PREVIEW = {
    .name = "preview",
    .summary = "Sketch a data file that is too big to read (lossy)",
    .details =
        "Gives the shape, types, row count, ranges, common values and some records: enough to write code against "
        "the file, not to answer from.",
    .examples = "winnow preview events.jsonl --budget 800",
    .params = PARAMS,
    .run = run,
};
