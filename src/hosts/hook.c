#include "hosts/hook.h"

#include "hosts/shell.h"

#define SHELL_HINT "[To edit, first view the exact lines with sed -n.]"

bool hook_member_is(Arena *arena, const Json *object, const char *key, const char *text) {
    return str_is(json_text(arena, json_get(object, key)), text);
}

bool hook_is_call(Arena *arena, const Json *event, const char *moment, const char *tool) {
    return hook_member_is(arena, event, "hook_event_name", moment) && hook_member_is(arena, event, "tool_name", tool);
}

void hook_put_others(JsonWriter *json, Arena *arena, const Json *object, const char *keys) {
    JSON_EACH (key, object) {
        if (str_among(json_text(arena, key), keys)) continue;
        json_put_key(json, json_text(arena, key));
        json_put_source(json, NULL, json_source(key + 1));
    }
}

bool hook_find_cat(Arena *arena, const Json *event, const Json *output, size_t bytes_max, WholeRead *out) {
    Str command = json_text(arena, json_get(json_get(event, "tool_input"), "command"));
    *out = (WholeRead){event, shell_cat_files(arena, command), output != NULL, S(""), bytes_max, SHELL_HINT, false};
    if (out->paths.count) out->shown = json_text(arena, output);
    return out->paths.count > 0;
}
