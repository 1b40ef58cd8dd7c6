#include "data/stream/json_records.h"

#include "base/text/utf8.h"

enum { KEYS_LISTED = 30, KEY_BYTES_LISTED = 40 };

/* The step of a value that is a record. */
#define ARRIVED SIZE_MAX

static const PathStep EACH = {.kind = PATH_EACH};

bool json_records_open(JsonRecords *records, Source *source, Error *err) {
    *records = (JsonRecords){.source = source, .json = {.stream = &records->stream, .err = err}};
    return stream_open(&records->stream, source->input, err);
}

void json_records_close(JsonRecords *records) {
    json_stream_free(&records->json);
    stream_close(&records->stream);
    buf_free(&records->key);
    arena_free(&records->arena);
}

bool json_expect_end(JsonStream *json, Source *source) {
    char next;
    if (!json_stream_look(json, &next)) return false;
    if (!stream_left(json->stream)) return true;
    source->was_misread = next == '{' || next == '[';
    if (source->was_misread) source->dialect.kind = format_kind(FORMAT_JSON_LINES);
    return json_stream_fail(json, "more text after the value");
}

static bool take_record(JsonRecords *records) {
    if (!json_stream_take(&records->json, LIMIT_RECORD_BYTES, &records->record)) return false;
    return records->record ||
           json_stream_fail(&records->json, "a record over the limit of 64 MiB; give a path into it");
}

/* What is done with the children of an array that is met at `step`. */
static JsonLevel level_for_array(const RecordPath *path, size_t step) {
    if (step == path->steps.count) return (JsonLevel){.wanted = EACH, .next_step = ARRIVED};
    PathStep wanted = path->steps.items[step];
    if (wanted.kind == PATH_KEY) return (JsonLevel){.wanted = EACH, .next_step = step};
    bool is_last_each = wanted.kind == PATH_EACH && step + 1 == path->steps.count;
    return (JsonLevel){.wanted = wanted, .next_step = is_last_each ? ARRIVED : step + 1};
}

static JsonLevel level_for_object(const RecordPath *path, size_t step) {
    bool wants_key = step < path->steps.count && path->steps.items[step].kind == PATH_KEY;
    if (wants_key) return (JsonLevel){.wanted = path->steps.items[step], .next_step = step + 1};
    return level_for_array(path, step);
}

static bool enter(JsonRecords *records, JsonLevel level) {
    if (!json_stream_open(&records->json, records->levels.count, &level.opening)) return false;
    vec_push(&records->arena, &records->levels, level);
    return true;
}

static bool holds_only_objects(const Json *object) {
    JSON_EACH (key, object) {
        if (key[1].type != JSON_OBJECT) return false;
    }
    return json_count(object) > 1;
}

/* An object at the end of the path may be one record, or a map of them. */
static bool visit_last_object(JsonRecords *records) {
    const Source *source = records->source;
    bool may_be_map = source->path.steps.count && !source->dialect.kind->by_line;
    if (!may_be_map) return take_record(records);
    const Json *object;
    if (!json_stream_take(&records->json, JSON_WINDOW_BYTES, &object)) return false;
    if (object && !holds_only_objects(object)) {
        records->record = object;
        return true;
    }
    if (object) records->stream.at -= object->len;
    return enter(records, (JsonLevel){.wanted = EACH, .next_step = ARRIVED});
}

/* Takes the next value as a record, enters it, or passes it. */
static bool visit(JsonRecords *records, size_t step) {
    const RecordPath *path = &records->source->path;
    if (step == ARRIVED) return take_record(records);
    char first;
    if (!json_stream_look(&records->json, &first)) return false;
    bool is_last = step == path->steps.count;
    if (first == '[') return enter(records, level_for_array(path, step));
    if (first == '{') return is_last ? visit_last_object(records) : enter(records, level_for_object(path, step));
    bool is_record = is_last && first != 'n';
    return is_record ? take_record(records) : json_stream_skip(&records->json, records->levels.count);
}

static void note_passed_key(JsonRecords *records, size_t step, Str key) {
    if (step > records->steps_matched) records->keys_passed.count = 0;
    records->steps_matched = MAX(records->steps_matched, step);
    key = utf8_truncate(key, KEY_BYTES_LISTED);
    if (step < records->steps_matched || records->keys_passed.count == KEYS_LISTED) return;
    if (!str_list_has(&records->keys_passed, key))
        vec_push(&records->arena, &records->keys_passed, str_copy(&records->arena, key));
}

static bool is_wanted_member(JsonRecords *records, const JsonLevel *level) {
    Arena scratch = {0};
    Str key = json_text(&scratch, &records->json.key);
    bool is_wanted = level->wanted.kind == PATH_EACH;
    if (is_wanted) {
        records->has_key = true;
        records->key.len = 0;
        buf_add(&records->key, key);
    } else if (level->wanted.kind == PATH_KEY) {
        is_wanted = str_equal(key, level->wanted.key);
        if (!is_wanted) note_passed_key(records, level->next_step - 1, key);
    }
    arena_free(&scratch);
    return is_wanted;
}

static bool is_wanted_child(JsonRecords *records, const JsonLevel *level) {
    if (level->opening.closer == '}') return is_wanted_member(records, level);
    return level->wanted.kind == PATH_EACH || level->wanted.index + 1 == level->opening.count;
}

static bool next_child(JsonRecords *records, JsonOpening *opening, bool *found) {
    if (opening->closer) return json_stream_next_child(&records->json, opening, found);
    char next;
    if (!json_stream_look(&records->json, &next)) return false;
    records->line_start = stream_offset(&records->stream);
    *found = stream_left(&records->stream) > 0;
    opening->count += *found;
    return true;
}

static bool advance(JsonRecords *records) {
    JsonLevel *level = vec_last(&records->levels);
    bool found;
    if (!next_child(records, &level->opening, &found)) return false;
    if (!found) {
        records->levels.count--;
        return true;
    }
    if (!is_wanted_child(records, level)) return json_stream_skip(&records->json, records->levels.count);
    if (level->next_step != ARRIVED && level->next_step > records->steps_matched) {
        records->steps_matched = level->next_step;
        records->keys_passed.count = 0;
    }
    return visit(records, level->next_step);
}

/* A key that was never found is a mistake, unless there was no other key either, as in an empty array. */
static bool check_path_was_found(JsonRecords *records) {
    const RecordPath *path = &records->source->path;
    if (!records->keys_passed.count) return true;
    return error_set(records->json.err, ERROR_NOT_FOUND, "%.*s has nothing at %.*s; in place of '%.*s' it has: %s",
                     STR_ARG(records->stream.path), STR_ARG(path->text),
                     STR_ARG(path->steps.items[records->steps_matched].key),
                     str_join(&records->arena, &records->keys_passed, ", ").data);
}

static bool start(JsonRecords *records) {
    records->has_started = true;
    if (!records->source->dialect.kind->by_line) return visit(records, 0);
    vec_push(&records->arena, &records->levels, level_for_array(&records->source->path, 0));
    return true;
}

static bool forgive_torn_line(JsonRecords *records) {
    bool has_whole_line = records->source->dialect.kind->by_line && records->levels.items[0].opening.count > 1;
    records->torn_last_line = has_whole_line && json_stream_is_torn(&records->json, records->line_start);
    records->record = NULL;
    records->levels.count = 0;
    return records->torn_last_line;
}

bool json_records_next(JsonRecords *records) {
    records->record = NULL;
    if (!records->has_started && !start(records)) return false;
    while (!records->record && records->levels.count) {
        if (!advance(records) && !forgive_torn_line(records)) return false;
    }
    if (records->record) return true;
    if (!records->torn_last_line && !json_expect_end(&records->json, records->source)) return false;
    return check_path_was_found(records);
}
