#include "ops/code/forms.h"
#include "ops/code/grep/forms.h"

static void put_line(JsonWriter *json, const FoundFile *file, const FoundLine *line) {
    json_open_object(json, NULL);
    put_path(json, file->matched->corpus, file->matched->path);
    json_put_int(json, "line", line->number);
    json_put_str(json, "text", line->text);
    if (line_is_cut(line)) json_put_bool(json, "clipped", true);
    json_close_object(json);
}

/* Returns whether any line was clipped. */
static bool put_found_lines(JsonWriter *json, const char *key, const Digest *digest, bool of_matches) {
    bool any_clipped = false;
    json_open_array(json, key);
    for (size_t i = 0; i < digest->files.count; i++) {
        const FoundFile *file = &digest->files.items[i];
        for (size_t j = 0; j < file->lines.count; j++) {
            const FoundLine *line = &file->lines.items[j];
            if (line_is_match(line) != of_matches || !digest_shows_line(digest, line)) continue;
            put_line(json, file, line);
            any_clipped |= line_is_cut(line);
        }
    }
    json_close_array(json);
    return any_clipped;
}

/* Returns whether every file is listed, and every line that is no secret is shown. */
static bool put_files(JsonWriter *json, const Digest *digest) {
    bool is_complete = true;
    json_open_array(json, "files");
    for (size_t i = 0; i < digest->files.count; i++) {
        const FoundFile *file = &digest->files.items[i];
        const MatchedFile *matched = file->matched;
        size_t shown = digest_shown_matches(digest, file);
        bool is_listed = shown || file->rank < digest->shown.files;
        is_complete &= is_listed && (matched->is_secret || shown == matched->count);
        if (is_listed) grep_put_file(json, matched, LIST_COUNTS);
    }
    json_close_array(json);
    return is_complete;
}

void grep_put_keys(JsonWriter *json, const Digest *digest) {
    json_put_size(json, "total", digest->tally->total);
    json_put_size(json, "total_files", digest->tally->files.count);
    bool truncated = put_found_lines(json, "matches", digest, true);
    if (digest->has_surroundings) truncated |= put_found_lines(json, "context", digest, false);
    truncated |= !put_files(json, digest);
    truncated |= digest->shown.surroundings < digest->all_surroundings;
    truncated |= digest->shown.notes < digest->tally->unsearched.count;
    grep_put_unsearched(json, digest->tally, digest->shown.notes);
    json_put_bool(json, "truncated", truncated);
}

void grep_write_json(const Digest *digest, Buf *out) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    grep_put_keys(&json, digest);
    reply_close_json(&json);
}
