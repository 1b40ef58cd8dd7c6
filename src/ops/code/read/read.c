#include "ops/code/read/read.h"

#include "ops/code/common.h"
#include "ops/code/operations.h"
#include "ops/code/packages.h"
#include "ops/code/paths.h"
#include "ops/code/remote/wishes.h"

/* Fails when no target gave anything but an error. */
static bool report_failures(const Reading *reading, Reply *reply, Error *err) {
    StrList messages = {0};
    for (size_t i = 0; i < reading->items.count; i++) {
        const Error *failure = reading->items.items[i].error;
        if (!failure) continue;
        vec_push(reading->corpora->arena, &messages, str_from(failure->message));
        err->kind = failure->kind;
    }
    reply->failed = messages.count > 0;
    return messages.count < reading->items.count ||
           error_set(err, err->kind, "%s", str_join(reading->corpora->arena, &messages, "; ").data);
}

static bool answer_with(const Request *request, Libraries *libraries, Reply *reply, Error *err) {
    Reading reading = read_begin(request, libraries->projects, request_flag(request, "line_numbers"));
    reading.libraries = libraries;
    const StrList *targets = request_list(request, "targets");
    for (size_t i = 0; i < targets->count; i++) read_find(&reading, targets->items[i]);
    if (libraries_must_run_again(libraries)) return true;
    if (!report_failures(&reading, reply, err)) return false;

    for (size_t i = 0; i < reading.items.count; i++) {
        ReadItem *item = &reading.items.items[i];
        item->shown = item->candidates.count;
        if (item->form == READ_WHOLE) read_prepare(&reading, item);
    }
    reading.listed = reading.items.count;
    ReplyWriter *write = request->json ? read_write_json : read_write_text;
    if (!request->json || request_has(request, "budget")) read_fit(&reading, write, code_budget(request));
    write(&reading, &reply->body);
    read_record(&reading);
    return true;
}

static bool find_and_write(const Request *request, const Corpora *corpora, Reply *reply, Error *err) {
    return packages_answer(request, corpora, answer_with, reply, err);
}

static bool answer(const Request *request, const Corpora *corpora, Reply *reply, Error *err) {
    StrList paths = read_paths_given(request);
    return code_answer_with_line(request, corpora, find_and_write, paths_note_on_namesake(request, corpora, &paths),
                                 reply, err);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    return code_check_budget(request, err) && code_run_wide(request, NULL, wish_for_read, answer, reply, err);
}

static const Param PARAMS[] = {
    {"targets", PARAM_TEXT, PARAM_REQUIRED | PARAM_POSITIONAL | PARAM_NAME_OR_PATH | PARAM_REPEATED, "TARGET",
     .help = "A name, Class.method, path:name, path:line, path:10-40 or a file"},
    REPOS_PARAM,
    REMOTE_PARAM,
    BUDGET_PARAM("6000"),
    {"line_numbers", PARAM_FLAG, .help = "Number every line"},
    BRIEF_PARAM,
    {0},
};

static const ShortFlag SHORT_FLAGS[] = {
    {'n', "line_numbers"},
    {'b', "brief"},
    {0},
};

const Operation OP_READ = {
    .name = "read",
    .summary = "Definitions, ranges and files, each exact and whole",
    .details = "path:line gives the definition that holds the line. An ambiguous name lists its candidates, and a "
               "missing one the nearest names. A bad target does not spoil the others.\n"
               "A name that the project imports is followed into the installed package, whose paths start with "
               "NAME@VERSION/.\n"
               "A file or class that is over the budget comes as an outline with ranges; unless --budget is given, so "
               "does one of over 1,500 tokens. JSON is complete unless --budget is given.\n"
               "A whole data file comes in its cheapest lossless format, or as a preview if that is over the budget. A "
               "range, -n and --json give its exact text.",
    .examples = "winnow read Uploader.send next_delay\n"
                "winnow read -n src/upload.py:10-40\n"
                "winnow read src/upload.py",
    .params = PARAMS,
    .short_flags = SHORT_FLAGS,
    .run = run,
};
