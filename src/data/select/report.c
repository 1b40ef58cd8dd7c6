#include "data/select/report.h"

#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "os/fs.h"

Totals report_totals(const Selection *selections, size_t count) {
    Totals totals = {.files = count};
    for (const Selection *selection = selections; selection < selections + count; selection++) {
        totals.selected_files += selection->decision == DECISION_SELECTED;
        totals.raw_tokens += selection->raw_tokens;
        totals.selected_tokens += selection_tokens(selection);
    }
    return totals;
}

static void put_limit(JsonWriter *json, const char *key, int64_t limit) {
    if (limit) {
        json_put_int(json, key, limit);
    } else {
        json_put_null(json, key);
    }
}

static void put_if_any(JsonWriter *json, const char *key, Str text) {
    if (text.len) {
        json_put_str(json, key, text);
    } else {
        json_put_null(json, key);
    }
}

static void put_savings(JsonWriter *json, size_t raw, size_t tokens) {
    json_put_int(json, "saved_tokens", (int64_t)raw - (int64_t)tokens);
    json_put_real(json, "savings_ratio", savings_ratio(raw, tokens));
}

static void put_profile(JsonWriter *json, const Profile *profile) {
    const Model *model = &profile->model;
    json_open_object(json, "model_profile");
    json_put_str(json, "slug", profile->slug);
    json_put_str(json, "provider", profile->provider);
    json_put_c(json, "tokenizer_family", model->family);
    json_put_c(json, "token_counter", model->counter);
    put_limit(json, "context_window", profile->context_window);
    put_limit(json, "auto_compact_token_limit", profile->auto_compact_token_limit);
    json_put_str(json, "source", profile->source);
    json_put_c(json, "encoding", tokenizer_name(model->tokenizer));
    if (model->tokenizer_json.len) json_put_str(json, "tokenizer_json", model->tokenizer_json);
    json_close_object(json);
}

static void put_policy(JsonWriter *json, const SelectOptions *options) {
    Arena scratch = {0};
    json_open_object(json, "policy");
    json_open_array(json, "supported_extensions");
    for (const Kind *kind = KINDS; kind->name; kind++) {
        json_put_str(json, NULL, str_format(&scratch, ".%s", kind->name));
        if (kind->alias) json_put_str(json, NULL, str_format(&scratch, ".%s", kind->alias));
    }
    json_close_array(json);
    json_put_size(json, "max_bytes", options->max_bytes);
    json_put_c(json, "candidate_tier", tier_name(options->tier));
    if (options->format.len) json_put_str(json, "format", options->format);
    json_put_real(json, "min_savings_ratio", options->min_savings_ratio);
    json_put_size(json, "min_saved_tokens", options->min_saved_tokens);
    json_put_bool(json, "include_candidates", options->include_candidates);
    json_put_bool(json, "verify_report", options->verify_report);
    json_close_object(json);
    arena_free(&scratch);
}

static void put_summary(JsonWriter *json, Totals totals) {
    json_open_object(json, "summary");
    json_put_size(json, "files", totals.files);
    json_put_size(json, "selected_files", totals.selected_files);
    json_put_size(json, "raw_tokens", totals.raw_tokens);
    json_put_size(json, "selected_tokens", totals.selected_tokens);
    put_savings(json, totals.raw_tokens, totals.selected_tokens);
    json_close_object(json);
}

static void put_costs(JsonWriter *json, const char *total_key, const Candidate *candidate, size_t raw) {
    json_put_size(json, total_key, candidate->tokens);
    json_put_size(json, "payload_tokens", candidate->payload_tokens);
    json_put_size(json, "instruction_tokens", candidate->instruction_tokens);
    put_savings(json, raw, candidate->tokens);
}

static void put_candidates(JsonWriter *json, const Selection *selection) {
    json_open_array(json, "candidates");
    for (size_t i = 0; i < selection->candidate_count; i++) {
        const Candidate *candidate = &selection->candidates[i];
        json_open_object(json, NULL);
        json_put_c(json, "name", candidate_name(candidate));
        put_costs(json, "total_tokens", candidate, selection->raw_tokens);
        json_open_array(json, "notes");
        if (candidate->encoding) json_put_c(json, NULL, NOTE_VERIFIED);
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_counts(JsonWriter *json, const SelectOptions *options, const Selection *selection) {
    json_put_c(json, "kind", selection->kind->name);
    json_put_size(json, "bytes", selection->bytes);
    json_put_str(json, "sha256", selection->sha256);
    json_put_size(json, "raw_tokens", selection->raw_tokens);
    json_put_c(json, "selected_format", candidate_name(&selection->best));
    put_costs(json, "selected_tokens", &selection->best, selection->raw_tokens);
    json_put_c(json, "token_counter_label", model_count_label(&options->profile.model));
    put_if_any(json, "output_path", selection->output_path);
    put_if_any(json, "output_sha256", selection->output_sha256);
}

void report_put_result(JsonWriter *json, const char *key, const SelectOptions *options, const Selection *selection) {
    json_open_object(json, key);
    json_put_str(json, "source", selection->source);
    json_put_str(json, "source_name", path_name(selection->source));
    json_put_bool(json, "selected", selection->decision == DECISION_SELECTED);
    json_put_c(json, "decision", DECISION_NAMES[selection->decision]);
    json_put_str(json, "read_path", selection_read_path(selection));
    if (selection->error.len) json_put_str(json, "error", selection->error);
    if (selection->decision == DECISION_TOO_LARGE) {
        json_put_size(json, "bytes", selection->bytes);
        json_put_size(json, "max_bytes", options->max_bytes);
    }
    if (selection_was_counted(selection)) put_counts(json, options, selection);
    if (selection_was_counted(selection) || selection->notes.count) json_put_strs(json, "notes", &selection->notes);
    if (selection->candidate_count) put_candidates(json, selection);
    if (selection->preview_path.len) {
        json_put_str(json, "preview_path", selection->preview_path);
        json_put_size(json, "preview_tokens", selection->preview_tokens);
        json_put_bool(json, "preview_lossless", false);
    }
    json_close_object(json);
}

void report_write(const SelectOptions *options, const Selection *selections, size_t count, Buf *out) {
    JsonWriter json = {.out = out, .indent = 2};
    json_open_object(&json, NULL);
    json_put_c(&json, "schema_version", REPORT_SCHEMA);
    json_put_str(&json, "adapter", options->adapter);
    json_put_str(&json, "cwd", options->cwd);
    json_put_str(&json, "out_dir", options->out_dir);
    put_profile(&json, &options->profile);
    put_policy(&json, options);
    put_summary(&json, report_totals(selections, count));
    json_open_array(&json, "results");
    for (size_t i = 0; i < count; i++) report_put_result(&json, NULL, options, &selections[i]);
    json_close_array(&json);
    json_close_object(&json);
    buf_add_char(out, '\n');
}

bool report_save(Str path, Str report, const Selection *selections, size_t count, Error *err) {
    for (size_t i = 0; i < count; i++) {
        if (str_equal(path, selections[i].source) || str_equal(path, selections[i].output_path)) {
            return error_set(err, ERROR_USAGE, "the report would replace %.*s, which it describes", STR_ARG(path));
        }
    }
    FsKind kind = fs_info(path).kind;
    if (kind != FS_MISSING && kind != FS_FILE) {
        return error_set(err, ERROR_INPUT, "cannot write the report to %.*s: it is not a regular file", STR_ARG(path));
    }
    return fs_make_directories(path_parent(path), err) && fs_write_atomic(path, report, 0, err);
}
