#include "data/stream/record_path.h"

#include <stdlib.h>

#include "base/json/json.h"

static bool take(Str *rest, Str start) {
    if (!str_starts(*rest, start)) return false;
    *rest = str_skip(*rest, start.len);
    return true;
}

static bool take_quoted(Arena *arena, Str *rest, PathStep *step) {
    JsonTape tape = {0};
    size_t at = 0;
    bool ok = !json_scan(&tape, *rest, &at);
    if (ok) *step = (PathStep){PATH_KEY, .key = json_text(arena, tape.nodes)};
    free(tape.nodes);
    *rest = str_skip(*rest, at);
    return ok;
}

/* What follows "[". */
static bool take_subscript(Arena *arena, Str *rest, PathStep *step) {
    *step = (PathStep){.kind = PATH_EACH};
    if (take(rest, S("]")) || take(rest, S("*]"))) return true;
    if (str_starts(*rest, S("\""))) return take_quoted(arena, rest, step) && take(rest, S("]"));
    Str digits = str_slice(*rest, 0, str_find_char(*rest, ']'));
    int64_t index;
    if (!str_to_int(digits, &index) || index < 0) return false;
    *step = (PathStep){PATH_INDEX, .index = (size_t)index};
    *rest = str_skip(*rest, digits.len);
    return take(rest, S("]"));
}

static bool take_step(Arena *arena, Str *rest, PathStep *step) {
    take(rest, S("."));
    if (take(rest, S("["))) return take_subscript(arena, rest, step);
    if (str_starts(*rest, S("\""))) return take_quoted(arena, rest, step);
    Str key = str_slice(*rest, 0, MIN(str_find_char(*rest, '.'), str_find_char(*rest, '[')));
    *step = (PathStep){str_is(key, "*") ? PATH_EACH : PATH_KEY, .key = key};
    *rest = str_skip(*rest, key.len);
    return key.len > 0;
}

bool record_path_parse(Arena *arena, Str text, RecordPath *out, Error *err) {
    *out = (RecordPath){.text = text};
    Str rest = text;
    if (str_is(rest, "$") || str_starts(rest, S("$.")) || str_starts(rest, S("$["))) rest = str_skip(rest, 1);
    if (str_is(rest, ".")) return true;
    while (rest.len) {
        PathStep step;
        if (!take_step(arena, &rest, &step) || out->steps.count == LIMIT_CONFIG_DEPTH) {
            return error_set(err, ERROR_USAGE, "'%.*s' is not a path such as .log.entries, .orders[].lines or .users.*",
                             STR_ARG(text));
        }
        vec_push(arena, &out->steps, step);
    }
    return true;
}
