/* What the page's data screen asks for. */

#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "data/read/document.h"
#include "data/read/format.h"
#include "data/select/report.h"
#include "ops/data/operations.h"
#include "ops/data/select.h"
#include "os/charsets.h"
#include "os/fs.h"

enum { FILES_MAX = 500, FOLDERS_MAX = 5000, HEAD_BYTES = 20000 };

static void put_file(JsonWriter *json, Str root, Str path) {
    json_open_object(json, NULL);
    json_put_str(json, "path", path);
    json_put_str(json, "name", path_below(path, root));
    json_put_size(json, "bytes", fs_info(path).size);
    json_close_object(json);
}

static bool has_data_name(Str path, bool with_packed) {
    bool is_gzipped = str_ends(path, S(".gz"));
    if (with_packed && str_ends(path, S(".xlsx"))) return true;
    return format_kind(format_of_name(path)) && (with_packed || !is_gzipped);
}

/* Shallow files first. Ignore files are not consulted: data is often ignored. */
static bool list_files(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    Str root = request_text(request, "repo");
    bool with_packed = request_flag(request, "packed");
    StrList folders = {0};
    size_t found = 0;
    size_t next = 0;
    vec_push(arena, &folders, root);
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "root", root);
    json_open_array(&json, "files");
    for (; next < MIN(folders.count, FOLDERS_MAX) && found <= FILES_MAX; next++) {
        FsEntries entries = {0};
        if (!fs_list(arena, folders.items[next], &entries, err) && !next) return false;
        for (size_t i = 0; i < entries.count; i++) {
            FsEntry entry = entries.items[i];
            if (str_starts(entry.name, S(".")) || str_among(entry.name, "node_modules venv __pycache__")) continue;
            Str path = path_join(arena, folders.items[next], entry.name);
            if (entry.kind == FS_DIRECTORY) vec_push(arena, &folders, path);
            bool is_data = entry.kind == FS_FILE && has_data_name(path, with_packed);
            if (is_data && found++ < FILES_MAX) put_file(&json, root, path);
        }
    }
    json_close_array(&json);
    json_put_bool(&json, "truncated", found > FILES_MAX || next < folders.count);
    reply_close_json(&json);
    return true;
}

static bool put_head(JsonWriter *json, Arena *arena, const char *key, Str path, Error *err) {
    Str head;
    FsInfo info;
    if (!fs_read_start(arena, path, HEAD_BYTES, &head, &info, err)) return false;
    bool truncated = head.len < info.size;
    if (truncated) head = utf8_without_half_character(head);
    json_open_object(json, key);
    json_put_str(json, "text", text_unix_lines(arena, text_decode(arena, head).text));
    json_put_bool(json, "truncated", truncated);
    json_close_object(json);
    return true;
}

static bool show_sidecar(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    Request select = request_nested(request, &OPERATION_SELECT);
    Selected selected;
    if (!request_put(&select, "paths", request_text(request, "path"), err) ||
        !request_put(&select, "include_candidates", S("true"), err) ||
        !request_put(&select, "verify_report", S("true"), err) || !select_run(&select, &selected, err)) {
        return false;
    }
    const Selection *selection = &selected.selections[0];
    if (selection->error.len) return error_set(err, ERROR_INPUT, "%.*s", STR_ARG(selection->error));
    JsonWriter json = reply_open_json(reply);
    report_put_result(&json, "result", &selected.options, selection);
    bool ok = put_head(&json, arena, "source", selection->source, err);
    if (ok && selection->decision == DECISION_SELECTED)
        ok = put_head(&json, arena, "sidecar", selection->output_path, err);
    reply_close_json(&json);
    return ok;
}

const Operation OPERATION_DATA_FILES = {
    .name = "files",
    .summary = "The data files in a project",
    .params = (const Param[]){{"repo", PARAM_PATH, PARAM_REQUIRED, .help = "The project"},
                              {"packed", PARAM_FLAG, .help = "Also gzipped files and workbooks"},
                              {0}},
    .run = list_files,
};

const Operation OPERATION_SIDECAR = {
    .name = "sidecar",
    .summary = "What each format costs for a data file, with the start of the file and of its sidecar",
    .params = (const Param[]){{"path", PARAM_PATH, PARAM_REQUIRED, .help = "A data file"}, {0}},
    .run = show_sidecar,
    .shows_data = true,
};
