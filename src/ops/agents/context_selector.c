#include "base/fs.h"
#include "data/report.h"
#include "ops/agents/agents.h"
#include "ops/agents/evidence.h"
#include "ops/data/operations.h"

enum { REPORT_BYTES_MAX = 64 << 20 };

/* A model chooses this path, and its host's rules for writing files do not see it. */
static bool check_replaceable(Arena *arena, Str path, Error *err) {
    FsInfo info = fs_info(path);
    Str text;
    const Json *old;
    if (info.kind == FS_MISSING || (info.kind == FS_FILE && !info.size)) return true;
    if (fs_read(arena, path, REPORT_BYTES_MAX, &text, err) && json_parse(arena, path, text, &old, err) &&
        str_is(json_text(arena, json_get(old, "schema_version")), REPORT_SCHEMA)) {
        return true;
    }
    return error_set(err, ERROR_USAGE, "report_out would replace %.*s, which is not a report", STR_ARG(path));
}

static bool fill_select(const Request *request, Request *select, Error *err) {
    Arena *arena = request->arena;
    const StrList *paths = request_list(request, "paths");
    Str cwd;
    bool ok = fs_resolve(arena, request_text(request, "cwd"), &cwd, err) && request_put(select, "cwd", cwd, err) &&
              request_put(select, "model", request_text(request, "model"), err) &&
              request_put(select, "adapter", request_text(request, "adapter_name"), err) &&
              request_put(select, "include_candidates", request_text(request, "include_candidates"), err);
    for (size_t i = 0; ok && i < paths->count; i++) ok = request_put(select, "paths", paths->items[i], err);
    if (!ok || !request_has(request, "report_out")) return ok;
    Str report_out = select_resolve(arena, cwd, request_text(request, "report_out"));
    return check_replaceable(arena, report_out, err) && request_put(select, "report_out", report_out, err);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Request select = request_nested(request, &OPERATION_SELECT);
    Evidence evidence;
    if (!fill_select(request, &select, err) || !evidence_gather(&select, &evidence, err)) return false;
    JSON_EACH (result, json_get(evidence.report, "results")) {
        if (!json_is(json_get(result, "selected"), JSON_TRUE)) continue;
        Saving saving = evidence_saving(request->arena, &evidence, result);
        Error unlogged; /* It only makes `gain` claim less. */
        savings_append(request->arena, request->data_dir, &saving, &unlogged);
    }
    buf_add(&reply->body, json_source(evidence.report));
    return true;
}

static const Param PARAMS[] = {
    {"repo_root", PARAM_TEXT, PARAM_REQUIRED, .help = "Accepted for context-compression's callers, and not used"},
    {"cwd", PARAM_PATH, PARAM_REQUIRED, .help = "What relative paths start from"},
    {"model", PARAM_TEXT, PARAM_REQUIRED, .help = "Whose tokens to count"},
    {"paths", PARAM_PATH, PARAM_REQUIRED | PARAM_REPEATED, .help = "Local data files"},
    {"adapter_name", PARAM_TEXT, .help = "The caller to name in the report", .fallback = "mcp-context-selector"},
    {"include_candidates", PARAM_FLAG, .help = "List what every format would cost", .fallback = "false"},
    {"report_out", PARAM_PATH, .help = "Where to save the report, in place of the data directory"},
    {0},
};

const Operation OPERATION_CONTEXT_SELECTOR = {
    .name = "context_selector",
    .summary = "Select data files' cheapest lossless forms, and save and verify the report",
    .params = PARAMS,
    .run = run,
};
