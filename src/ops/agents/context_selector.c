#include "base/limits.h"
#include "base/text/path.h"
#include "data/select/report.h"
#include "data/select/settings.h"
#include "hosts/host.h"
#include "ops/agents/agents.h"
#include "ops/agents/evidence.h"
#include "ops/data/operations.h"
#include "os/fs.h"

/* No host shows a model more of one file. */
#define READABLE_TOKENS "25000"

/* Whether programs load whatever they find in a folder of this name. */
static bool is_loaded_whole(Str folder) {
    return str_among(folder, "agents extensions hooks plugins policies") || str_ends(folder, S(".d"));
}

/* Whether a new file at `below`, in the folder of the program `owner`, could be taken for that program's settings. */
static bool could_be_settings(Str owner, Str below) {
    Str stem = path_without_extension(path_name(below));
    if (str_is(owner, "git") || str_equal(stem, owner)) return true;
    if (str_among(stem, "auth credentials keybindings permissions") || str_contains(stem, S("mcp"))) return true;
    for (Str rest = path_parent(below), folder; str_next(&rest, '/', &folder);) {
        if (is_loaded_whole(folder)) return true;
    }
    return false;
}

/* Programs keep their settings under hidden names. Caches and temporary folders hold none. */
static bool is_hidden_settings(Str path) {
    for (Str below = path, part; str_next(&below, '/', &part);) {
        bool is_scratch = str_is(part, ".cache") || str_starts(part, S(".tmp"));
        if (str_starts(part, S(".")) && !is_scratch && could_be_settings(str_skip(part, 1), below)) return true;
    }
    return false;
}

/* A variable or a symlink can put a host's folder where no name gives it away. */
static bool is_host_settings(Arena *arena, Str cwd, Str real) {
    Str projects[] = {S(""), cwd};
    for (const Host *const *host = HOSTS; *host; host++) {
        for (size_t i = 0; i < COUNT_OF(projects); i++) {
            Str folder = host_real_path(arena, path_normalize(arena, host_folder(arena, *host, projects[i])));
            if (!path_is_within(real, folder)) continue;
            if (could_be_settings(str_from((*host)->name), str_lower(arena, path_below(real, folder)))) return true;
        }
    }
    return false;
}

static bool check_name(Arena *arena, Str path, Error *err) {
    if (!str_ends(path, S(".json")))
        return error_set(err, ERROR_USAGE, "report_out must end in .json: %.*s", STR_ARG(path));
    Str lower = str_lower(arena, path);
    return (!is_settings_file(lower) && !is_hidden_settings(lower)) ||
           error_set(err, ERROR_USAGE, "report_out may not be where programs keep settings: %.*s", STR_ARG(path));
}

/* An empty file is what mktemp leaves. */
static bool check_replaceable(Arena *arena, Str path, Error *err) {
    FsInfo info = fs_entry_info(path);
    Str text;
    const Json *old;
    if (info.kind == FS_MISSING || (info.kind == FS_FILE && !info.size)) return true;
    if (fs_read(arena, path, LIMIT_REPORT_BYTES, &text, err) && json_parse(arena, path, text, &old, err) &&
        str_is(json_text(arena, json_get(old, "schema_version")), REPORT_SCHEMA)) {
        return true;
    }
    return error_set(err, ERROR_USAGE, "report_out would replace %.*s, which is not a report", STR_ARG(path));
}

/* A model chooses this path, and its host's rules for writing files do not see it. */
static bool place_report(Arena *arena, Str cwd, Str given, Str *real, Error *err) {
    Str named = fs_absolute(arena, str_starts(given, S("~/")) ? given : path_join(arena, cwd, given));
    *real = host_real_path(arena, named);
    if (!check_name(arena, named, err) || !check_name(arena, *real, err)) return false;
    if (is_host_settings(arena, cwd, *real))
        return error_set(err, ERROR_USAGE, "report_out may not be where an agent keeps settings: %.*s", STR_ARG(*real));
    return check_replaceable(arena, *real, err);
}

static bool fill_select(const Request *request, Request *select, Error *err) {
    Arena *arena = request->arena;
    const StrList *paths = request_list(request, "paths");
    Str cwd;
    bool ok = fs_resolve(arena, request_text(request, "cwd"), &cwd, err) && request_put(select, "cwd", cwd, err) &&
              request_put(select, "model", request_text(request, "model"), err) &&
              request_put(select, "adapter", request_text(request, "adapter_name"), err) &&
              request_put(select, "preview_above_tokens", S(READABLE_TOKENS), err) &&
              request_put(select, "include_candidates", request_text(request, "include_candidates"), err);
    for (size_t i = 0; ok && i < paths->count; i++) ok = request_put(select, "paths", paths->items[i], err);
    if (!ok || !request_has(request, "report_out")) return ok;
    Str report_out;
    return place_report(arena, cwd, request_text(request, "report_out"), &report_out, err) &&
           request_put(select, "report_out", report_out, err);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Request select = request_nested(request, &OPERATION_SELECT);
    Evidence evidence;
    if (!fill_select(request, &select, err) || !evidence_gather(&select, &evidence, err)) return false;
    for (size_t i = 0; i < evidence.selected.count; i++) {
        const Selection *selection = &evidence.selected.selections[i];
        if (selection->decision != DECISION_SELECTED) continue;
        Saving saving = evidence_saving(&evidence, selection);
        Error unlogged; /* It only makes `gain` claim less. */
        savings_append(request->arena, request->data_dir, &saving, &unlogged);
    }
    buf_add(&reply->body, str_trim_end(evidence.selected.report));
    return true;
}

static const Param PARAMS[] = {
    {"repo_root", PARAM_TEXT, .help = "Accepted for context-compression's callers, and not used"},
    {"cwd", PARAM_PATH, PARAM_REQUIRED, .help = "What relative paths start from"},
    {"model", PARAM_TEXT, PARAM_REQUIRED, .help = "Whose tokens to count"},
    {"paths", PARAM_PATH, PARAM_REQUIRED | PARAM_REPEATED, .help = "Local data files"},
    {"adapter_name", PARAM_TEXT, .help = "The caller to name in the report", .fallback = "mcp-context-selector"},
    {"include_candidates", PARAM_FLAG, .help = "List what every format would cost", .fallback = "false"},
    {"report_out", PARAM_PATH, .help = "A .json file for the report, in place of the data directory"},
    {0},
};

const Operation OPERATION_CONTEXT_SELECTOR = {
    .name = "context_selector",
    .summary = "Select data files' cheapest lossless formats, and save and verify the report",
    .params = PARAMS,
    .run = run,
};
