#include "hosts/hook.h"

#include "hosts/shell.h"

/* A little under where each host cuts a tool's output. Cursor does not say, so it gets the lowest. */
enum { CLAUDE_READ_BYTES = 250000, CLAUDE_BASH_BYTES = 29000, CODEX_BYTES = 9500, CURSOR_BYTES = 9500 };

#define READ_HINT "[To edit, first Read the exact lines with offset and limit.]"
#define SHELL_HINT "[To edit, first view the exact lines with sed -n.]"

static bool member_is(Arena *arena, const Json *object, const char *key, const char *text) {
    return str_is(json_text(arena, json_get(object, key)), text);
}

static bool is_call(Arena *arena, const Json *event, const char *moment, const char *tool) {
    return member_is(arena, event, "hook_event_name", moment) && member_is(arena, event, "tool_name", tool);
}

static bool is_set(const Json *value) { return value && !str_among(json_source(value), "null false \"\""); }

/* Writes every member of `object` but those among `keys`. */
static void put_others(JsonWriter *json, Arena *arena, const Json *object, const char *keys) {
    JSON_EACH (key, object) {
        if (str_among(json_text(arena, key), keys)) continue;
        json_put_key(json, json_text(arena, key));
        json_put_source(json, NULL, json_source(key + 1));
    }
}

/* `output` is NULL before the command has run. */
static bool find_cat(Arena *arena, const Json *event, const Json *output, size_t bytes_max, WholeRead *out) {
    Str command = json_text(arena, json_get(json_get(event, "tool_input"), "command"));
    *out = (WholeRead){event, shell_cat_files(arena, command), output != NULL, S(""), bytes_max, SHELL_HINT, false};
    if (out->paths.count) out->shown = json_text(arena, output);
    return out->paths.count > 0;
}

static bool find_claude_read(Arena *arena, const Json *event, WholeRead *out) {
    const Json *input = json_get(event, "tool_input");
    const Json *response = json_get(event, "tool_response");
    if (is_call(arena, event, "PostToolUse", "Bash")) {
        const Json *output = json_get(response, "stdout");
        return output && !is_set(json_get(response, "persistedOutputPath")) &&
               find_cat(arena, event, output, CLAUDE_BASH_BYTES, out);
    }
    const Json *file = json_get(response, "file");
    if (!is_call(arena, event, "PostToolUse", "Read") || !member_is(arena, response, "type", "text") ||
        is_set(json_get(input, "offset")) || is_set(json_get(input, "limit")) ||
        is_set(json_get(file, "truncatedByTokenCap"))) {
        return false;
    }
    *out =
        (WholeRead){event, {0}, true, json_text(arena, json_get(file, "content")), CLAUDE_READ_BYTES, READ_HINT, true};
    vec_push(arena, &out->paths, json_text(arena, json_get(input, "file_path")));
    return true;
}

static void put_claude_swap(Arena *arena, const WholeRead *read, const View *view, JsonWriter *json) {
    const Json *response = json_get(read->event, "tool_response");
    json_open_object(json, "hookSpecificOutput");
    json_put_c(json, "hookEventName", "PostToolUse");
    json_open_object(json, "updatedToolOutput");
    put_others(json, arena, response, "file stdout");
    if (member_is(arena, read->event, "tool_name", "Read")) {
        size_t lines = 0;
        for (Str rest = view->text, line; str_next_line(&rest, &line);) lines++;
        json_open_object(json, "file");
        put_others(json, arena, json_get(response, "file"), "content numLines totalLines");
        json_put_str(json, "content", view->text);
        json_put_size(json, "numLines", lines);
        json_put_size(json, "totalLines", lines);
        json_close_object(json);
    } else {
        json_put_str(json, "stdout", view->text);
    }
    json_close_object(json);
    json_close_object(json);
}

/* A call from a script, in Codex's code mode, gives its output to that script, and not to the model. */
static bool find_codex_read(Arena *arena, const Json *event, WholeRead *out) {
    const Json *output = json_get(event, "tool_response");
    bool is_scripted = str_starts(json_text(arena, json_get(event, "tool_use_id")), S("exec-"));
    return output && !is_scripted && is_call(arena, event, "PostToolUse", "Bash") &&
           find_cat(arena, event, output, CODEX_BYTES, out);
}

/* The turn goes on, with the reason in the output's place. "decision": "block" would make a script's call throw. */
static void put_codex_swap(Arena *arena, const WholeRead *read, const View *view, JsonWriter *json) {
    (void)arena;
    (void)read;
    json_put_bool(json, "continue", false);
    json_put_c(json, "stopReason", "winnow gave the model a lossless view instead");
    json_put_str(json, "reason", view->text);
}

static bool find_cursor_read(Arena *arena, const Json *event, WholeRead *out) {
    return is_call(arena, event, "preToolUse", "Shell") && find_cat(arena, event, NULL, CURSOR_BYTES, out);
}

/* Cursor can change a command only before it runs, and its shell may be in another directory than the event says: so
 * the shell checks that each name is the file that was selected. The agent's own command runs either way, so that the
 * rules and the sandbox still meet the real files, and the reply gives no permission. */
static void put_cursor_swap(Arena *arena, const WholeRead *read, const View *view, JsonWriter *json) {
    const Json *input = json_get(read->event, "tool_input");
    Str original = str_trim(json_text(arena, json_get(input, "command")));
    Buf command = {0};
    for (size_t i = 0; i < view->sources.count; i++) {
        buf_format(&command, "%s [ %.*s -ef %.*s ]", i ? " &&" : "if",
                   STR_ARG(shell_quote(arena, read->paths.items[i])),
                   STR_ARG(shell_quote(arena, view->sources.items[i])));
    }
    buf_format(&command, "; then %.*s >/dev/null && cat", STR_ARG(original));
    for (size_t i = 0; i < view->sidecars.count; i++) {
        buf_add_char(&command, ' ');
        buf_add(&command, shell_quote(arena, view->sidecars.items[i]));
    }
    buf_format(&command, "; else %.*s; fi", STR_ARG(original));
    json_open_object(json, "updated_input");
    put_others(json, arena, input, "command");
    json_put_str(json, "command", buf_finish(&command, arena));
    json_close_object(json);
}

const HookRoute HOOK_CLAUDE = {find_claude_read, put_claude_swap, "systemMessage", "claude"};
const HookRoute HOOK_CODEX = {find_codex_read, put_codex_swap, "systemMessage", "unknown"};
const HookRoute HOOK_CURSOR = {find_cursor_read, put_cursor_swap, "user_message", "unknown"};
