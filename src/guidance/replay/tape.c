#include "guidance/replay/tape.h"

#include "base/limits.h"
#include "base/text/path.h"
#include "os/fs.h"
#include "os/text_file.h"

static StrList strings_of(Arena *arena, const Json *list) {
    StrList strings = {0};
    JSON_EACH (item, json_array(list)) {
        if (json_is(item, JSON_STRING)) vec_push(arena, &strings, json_text(arena, item));
    }
    return strings;
}

/* NULL, or why the value is not an event. */
static const char *read_event(Arena *arena, const Json *value, Event *event) {
    Str kind = json_text(arena, json_get(value, "event"));
    if (!json_is(json_get(value, "ts"), JSON_STRING)) return "it has no time stamp";
    if (!str_among(kind, "gather pull")) return "it is neither a gather nor a pull";
    bool is_gather = str_is(kind, "gather");
    const Json *ids = json_get(value, is_gather ? "menu" : "ids");
    if (!json_is(ids, JSON_ARRAY)) return "it has no list of ids";
    *event = (Event){.source = value,
                     .is_gather = is_gather,
                     .time = json_text(arena, json_get(value, "ts")),
                     .run = json_text(arena, json_get(value, "run"))};
    if (is_gather) {
        event->ask = json_text(arena, json_get(value, "ask"));
        event->menu_size = json_count(ids);
        return NULL;
    }
    event->ids = strings_of(arena, ids);
    JSON_EACH (miss, json_array(json_get(value, "missed"))) {
        Str requested = json_text(arena, json_is(miss, JSON_STRING) ? miss : json_get(miss, "requested"));
        vec_push(arena, &event->misses, (Miss){requested, strings_of(arena, json_get(miss, "suggested"))});
    }
    return NULL;
}

/* A write that was cut short leaves no line end, so the next event starts on the same line. */
static Str last_event_start(Str line) {
    const Str opening = S("{\"ts\":");
    Str last = S("");
    for (size_t at; (at = str_find(str_skip(line, 1), opening)) != STR_NONE;) last = line = str_skip(line, at + 1);
    return last;
}

static void read_line(Arena *arena, Str line, size_t number, Str run, Tape *tape) {
    const Json *value;
    Error ignored;
    Event event;
    if (!json_parse(arena, tape->path, line, &value, &ignored)) {
        vec_push(arena, &tape->skipped, (SkippedLine){number, S("it is torn, or is not JSON")});
        if (!json_parse(arena, tape->path, last_event_start(line), &value, &ignored)) return;
    }
    const char *fault = read_event(arena, value, &event);
    if (fault) {
        vec_push(arena, &tape->skipped, (SkippedLine){number, str_from(fault)});
    } else if (!run.len || str_equal(event.run, run)) {
        vec_push(arena, &tape->events, event);
    }
}

static void count_pull(Arena *arena, const Event *pull, Tape *tape) {
    tape->pull_count++;
    tape->miss_count += pull->misses.count;
    for (size_t i = 0; i < pull->ids.count; i++) map_entry(arena, &tape->pulled, pull->ids.items[i], NULL)->value++;
    for (size_t i = 0; i < pull->misses.count; i++) {
        map_entry(arena, &tape->missed, pull->misses.items[i].requested, NULL)->value++;
    }
}

static void group_sessions(Arena *arena, Tape *tape) {
    Map latest = {0}; /* from a run to its newest session */
    for (size_t i = 0; i < tape->events.count; i++) {
        const Event *event = &tape->events.items[i];
        bool is_new_run;
        MapEntry *entry = map_entry(arena, &latest, event->run, &is_new_run);
        if (event->is_gather || is_new_run) {
            const Event *before = is_new_run ? NULL : tape->sessions.items[entry->value].gather;
            bool again = before && (event->run.len || (event->ask.len && str_equal(event->ask, before->ask)));
            tape->regather_count += again;
            entry->value = tape->sessions.count;
            vec_push(arena, &tape->sessions,
                     (Session){.gather = event->is_gather ? event : NULL, .run = event->run, .is_regather = again});
        }
        if (event->is_gather) continue;
        vec_push(arena, &tape->sessions.items[entry->value].pulls, event);
        count_pull(arena, event, tape);
    }
}

bool tape_read(Arena *arena, Str folder, Str run, Tape *out, Error *err) {
    *out = (Tape){.path = path_join(arena, folder, S(".events"))};
    Str bytes;
    Str text;
    if (!fs_read(arena, out->path, LIMIT_LOG_BYTES, &bytes, err)) return err->kind == ERROR_NOT_FOUND;
    /* A crash can leave a run of NULs, which spoils only its own line. */
    if (!text_file_decode(arena, out->path, bytes, &text, err)) text = bytes;
    size_t number = 1;
    for (Str line; str_next_line(&text, &line); number++) {
        if (str_trim(line).len) read_line(arena, line, number, run, out);
    }
    group_sessions(arena, out);
    return true;
}
