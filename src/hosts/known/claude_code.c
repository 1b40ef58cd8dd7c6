/* Claude Code. The figures are those of version 2.1.358, and tests hold them equal to it. */
#include "base/text/path.h"
#include "hosts/edit.h"
#include "hosts/jsonc.h"

/* A little under where it cuts each tool's output. */
enum { READ_BYTES = 250000, BASH_BYTES = 29000 };

#define READ_HINT "[To edit, first Read the exact lines with offset and limit.]"

static bool is_set(const Json *value) { return value && !str_among(json_source(value), "null false \"\""); }

static bool find_read(Arena *arena, const Json *event, WholeRead *out) {
    const Json *input = json_get(event, "tool_input");
    const Json *response = json_get(event, "tool_response");
    if (hook_is_call(arena, event, "PostToolUse", "Bash")) {
        const Json *output = json_get(response, "stdout");
        return output && !is_set(json_get(response, "persistedOutputPath")) &&
               hook_find_cat(arena, event, output, BASH_BYTES, out);
    }
    const Json *file = json_get(response, "file");
    if (!hook_is_call(arena, event, "PostToolUse", "Read") || !hook_member_is(arena, response, "type", "text") ||
        is_set(json_get(input, "offset")) || is_set(json_get(input, "limit")) ||
        is_set(json_get(file, "truncatedByTokenCap"))) {
        return false;
    }
    *out = (WholeRead){event, {0}, true, json_text(arena, json_get(file, "content")), READ_BYTES, READ_HINT, true};
    vec_push(arena, &out->paths, json_text(arena, json_get(input, "file_path")));
    return true;
}

static void put_swap(Arena *arena, const WholeRead *read, const LosslessView *view, JsonWriter *json) {
    const Json *response = json_get(read->event, "tool_response");
    json_open_object(json, "hookSpecificOutput");
    json_put_c(json, "hookEventName", "PostToolUse");
    json_open_object(json, "updatedToolOutput");
    hook_put_others(json, arena, response, "file stdout");
    if (hook_member_is(arena, read->event, "tool_name", "Read")) {
        size_t lines = 0;
        for (Str rest = view->text, line; str_next_line(&rest, &line);) lines++;
        json_open_object(json, "file");
        hook_put_others(json, arena, json_get(response, "file"), "content numLines totalLines");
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

static bool lists_winnow(Arena *arena, const Json *names) {
    JSON_EACH (name, names) {
        if (str_is(json_text(arena, name), "winnow")) return true;
    }
    return false;
}

/* The strongest of Claude Code's settings come first. Lists add up; of a flag, only the first counts. */
static const char *settings_obstacle(Arena *arena, const Placement *placed) {
    Str shared = host_path(arena, placed->host, PART_HOOK, placed->here);
    Str files[] = {path_join(arena, path_parent(shared), S("settings.local.json")), shared,
                   host_path(arena, placed->host, PART_HOOK, S(""))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Json *settings = jsonc_read(arena, files[i]).root;
        const Json *flag = json_get(settings, "disableAllHooks");
        if (placed->part == PART_HOOK && flag) {
            if (!json_is(flag, JSON_TRUE)) return NULL;
            return str_format(arena, "disableAllHooks is set in %.*s", STR_ARG(files[i])).data;
        }
        if (placed->part == PART_SERVER && placed->project.len &&
            lists_winnow(arena, json_get(settings, "disabledMcpjsonServers")))
            return str_format(arena, "disabledMcpjsonServers names it in %.*s", STR_ARG(files[i])).data;
    }
    return NULL;
}

static const char *find_obstacle(Arena *arena, const Placement *placed) {
    if (placed->part == PART_SKILL) return NULL;
    Jsonc file = jsonc_read(arena, placement_path(arena, placed));
    size_t mark = str_starts(file.text, S("\uFEFF")) ? strlen("\uFEFF") : 0;
    if (!str_equal(str_skip(file.text, mark), str_skip(file.plain, mark)))
        return "Claude Code cannot read a file with comments or trailing commas";
    const char *obstacle = settings_obstacle(arena, placed);
    if (obstacle || placed->part != PART_SERVER) return obstacle;
    const Json *state = jsonc_read(arena, host_path(arena, placed->host, PART_SERVER, S(""))).root;
    const Json *project = json_get(json_get(state, "projects"), str_c(arena, placed->main));
    return lists_winnow(arena, json_get(project, "disabledMcpServers"))
               ? "it is switched off for this project: start claude and enter /mcp"
               : NULL;
}

static const HookRoute ROUTE = {find_read, put_swap, .message_key = "systemMessage", .model = "claude"};

static const MenuStyle MENUS[] = {
    {.name = "claude-code",
     .layout = LAYOUT_WHOLE_OR_NAME,
     .kinds = "skill tool",
     .places = ".claude/skills",
     .context_window = 200000,
     .note =
         "This is a fresh install's menu: later, the skills that you use most keep their descriptions first. Skills in "
         "~/.claude/skills share the budget (--also). Tools are listed by name alone until the model searches for "
         "them."},
    {0},
};

const Host HOST_CLAUDE_CODE = {
    .name = "claude",
    .long_name = "claude-code",
    .title = "Claude Code",
    .programs = "claude",
    .folder = ".claude",
    .folder_variable = ENV_CLAUDE_CONFIG_DIR,
    .files = {[PART_SERVER] = {edit_json_server, "../.claude.json", "../.mcp.json", EMPTY_OBJECT},
              [PART_HOOK] = {edit_json_hook, "settings.json", "settings.json", EMPTY_OBJECT},
              [PART_SKILL] = SKILL_FILE},
    .server_arguments = "mcp",
    .hook = &ROUTE,
    .hook_event = "PostToolUse",
    .hook_matcher = "Read|Bash",
    .groups_hooks = true,
    .next_step = "Restart Claude Code.",
    .obstacle = find_obstacle,
    .menus = MENUS,
    .transcripts = TRANSCRIPT_MESSAGES,
    .transcript_folder = "projects",
};
