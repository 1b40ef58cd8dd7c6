#include "hosts/savings.h"

#include "base/json/json.h"
#include "base/json/json_writer.h"
#include "base/limits.h"
#include "base/text/path.h"
#include "os/data_dir.h"
#include "os/file.h"
#include "os/fs.h"
#include "os/text_file.h"

enum { LOG_VERSION = 1 };

Str savings_path(Arena *arena, Str data_dir) { return path_join(arena, data_dir, S("savings.jsonl")); }

/* A full disk can leave half a line, which must not spoil the next. */
static bool ends_mid_line(File log) {
    char last = '\n';
    size_t got;
    uint64_t size = file_info(log).size;
    return size > 0 && file_read_at(log, size - 1, &last, 1, &got) && last != '\n';
}

bool savings_append(Arena *arena, Str data_dir, const Saving *saving, Error *err) {
    Str path = savings_path(arena, data_dir);
    if (!data_dir_prepare(arena, data_dir, err)) return false;
    File log;
    if (!file_open_log(path, LOG_EXISTING_OR_NEW, &log)) return error_system(err, "open", path);
    Buf line = {0};
    if (ends_mid_line(log)) buf_add_char(&line, '\n');
    JsonWriter json = {.out = &line};
    json_open_object(&json, NULL);
    json_put_int(&json, "version", LOG_VERSION);
    json_put_int(&json, "time", saving->time);
    json_put_str(&json, "adapter", saving->adapter);
    json_put_str(&json, "source", saving->source);
    json_put_str(&json, "call", saving->call);
    json_put_str(&json, "report", saving->report);
    json_put_int(&json, "raw_tokens", saving->raw_tokens);
    json_put_int(&json, "tokens", MIN(saving->tokens, saving->raw_tokens));
    /* Apart, since an earlier winnow takes a line that costs more than it saves for a damaged one. */
    if (saving->tokens > saving->raw_tokens) json_put_int(&json, "added_tokens", saving->tokens - saving->raw_tokens);
    json_put_bool(&json, "exact", saving->exact);
    json_put_bool(&json, "delivered", saving->delivered);
    json_close_object(&json);
    buf_add_char(&line, '\n');
    bool ok = file_write(log, buf_finish(&line, arena)) || error_system(err, "write", path);
    file_close(log);
    return ok;
}

static bool read_line(Arena *arena, Str line, Saving *out) {
    const Json *entry;
    Error ignored;
    int64_t version;
    if (!json_parse(arena, S(""), line, &entry, &ignored)) return false;
    *out = (Saving){.adapter = json_text(arena, json_get(entry, "adapter")),
                    .source = json_text(arena, json_get(entry, "source")),
                    .call = json_text(arena, json_get(entry, "call")),
                    .report = json_text(arena, json_get(entry, "report")),
                    .exact = json_is(json_get(entry, "exact"), JSON_TRUE),
                    .delivered = json_is(json_get(entry, "delivered"), JSON_TRUE)};
    bool is_sound = json_integer(json_get(entry, "version"), &version) && version == LOG_VERSION &&
                    json_integer(json_get(entry, "time"), &out->time) &&
                    json_integer(json_get(entry, "raw_tokens"), &out->raw_tokens) &&
                    json_integer(json_get(entry, "tokens"), &out->tokens) && out->source.len && out->tokens >= 0 &&
                    out->tokens <= out->raw_tokens && out->raw_tokens <= INT32_MAX;
    if (is_sound) out->tokens += (int64_t)MIN(json_get_size(entry, "added_tokens", 0), INT32_MAX);
    return is_sound;
}

bool savings_read(Arena *arena, Str data_dir, SavingVisitor *visit, void *context, size_t *skipped, Error *err) {
    Str rest;
    *skipped = 0;
    if (!text_file_read(arena, savings_path(arena, data_dir), LIMIT_LOG_BYTES, &rest, err))
        return err->kind == ERROR_NOT_FOUND;
    for (Str line; str_next_line(&rest, &line);) {
        Arena scratch = {0};
        Saving saving;
        if (read_line(&scratch, line, &saving)) {
            visit(context, &saving);
        } else if (str_trim(line).len) {
            ++*skipped;
        }
        arena_free(&scratch);
    }
    return true;
}
