/* Claude Code in print mode, as version 2.1.358 has it. A pick is a call of its Skill tool, and a step is one reply. */
#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "guidance/bench/selectors/agents/agent.h"
#include "guidance/catalog/catalog_files.h"
#include "guidance/catalog/setups/claude_settings.h"
#include "os/fs.h"

/* It must ask before each pick, and gets no answer: otherwise its next request would be sent before it can be stopped.
 */
#define PERMISSIONS "{\"ask\":[\"Skill\",\"Agent\",\"Read(**/SKILL.md)\"],\"blockReadsOutsideWorkingDirectories\":true}"
#define HALTING_ERRORS "authentication_failed oauth_org_not_allowed billing_error rate_limit"

static void put_plugins_off(Arena *arena, JsonWriter *json, Str user_settings) {
    const Json *plugins = json_get(claude_settings_read(arena, user_settings), "enabledPlugins");
    json_open_object(json, "enabledPlugins");
    JSON_EACH (name, json_is(plugins, JSON_OBJECT) ? plugins : NULL) {
        json_put_key(json, json_text(arena, name));
        json_put_bool(json, NULL, false);
    }
    json_close_object(json);
}

/* With the user's level of settings comes every skill that the user has installed, so that level is not loaded. Yet it
 * may say which model to use and how to sign in. So each file moves up a level, which keeps their order: the user's is
 * linked as the project's, the project's becomes the local one, and the local one goes on the command line. */
static void add_settings(Arena *arena, AgentSetup *setup) {
    const Host *host = setup->catalog->host;
    Str user = path_join(arena, host_folder(arena, host, S("")), S("settings.json"));
    Str top = catalog_project_root(arena, fs_absolute(arena, S(".")));
    StrList files = claude_settings_files(arena, top, false);
    if (fs_info(user).kind == FS_FILE) project_add_link(arena, &setup->project, S(".claude/settings.json"), user);

    Buf text = {0};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    claude_settings_put(arena, &json, path_join(arena, top, files.items[0]), CLAUDE_MENU_SETTINGS);
    json_close_object(&json);
    project_add(arena, &setup->project, S(".claude/settings.local.json"), buf_finish(&text, arena));

    json = (JsonWriter){.out = &text};
    json_open_object(&json, NULL);
    /* Of a key that is written twice, it takes the last. */
    for (size_t i = 1; i < files.count; i++)
        claude_settings_put(arena, &json, path_join(arena, top, files.items[i]), CLAUDE_MENU_SETTINGS);
    put_plugins_off(arena, &json, user);
    json_put_bool(&json, "disableAllHooks", true);
    json_put_source(&json, "permissions", S(PERMISSIONS));
    json_close_object(&json);
    project_add(arena, &setup->project, S(".claude/trial.json"), buf_finish(&text, arena));
}

/* The folder for the items of a plugin, which is made at its first. Its name may be any text, so it is no path. */
static Str plugin_folder(Arena *arena, AgentSetup *setup, Map *plugins, Str name) {
    bool is_new = map_add(arena, plugins, name, plugins->entries.count);
    Str folder = str_format(arena, ".claude/plugins/%zu", map_get(plugins, name, 0));
    if (!is_new) return folder;
    Buf manifest = {0};
    JsonWriter json = {.out = &manifest};
    json_open_object(&json, NULL);
    json_put_str(&json, "name", name);
    json_close_object(&json);
    project_add(arena, &setup->project, path_join(arena, folder, S(".claude-plugin/plugin.json")),
                buf_finish(&manifest, arena));
    agent_add_arguments(arena, setup, (const char *[]){"--plugin-dir", folder.data, NULL});
    return folder;
}

static void add_skill(Arena *arena, AgentSetup *setup, Str root, const Item *item) {
    Str name = path_name(path_parent(item->path));
    Str when = yaml_text(yaml_get(&item->fields, "when_to_use"));
    /* Without a description, the menu shows a line of the body. */
    const ProjectField fields[] = {{"name", yaml_text(yaml_get(&item->fields, "name"))},
                                   {"description", item->description.len ? item->description : item->shown},
                                   {"when_to_use", item->description.len ? when : S("")}};
    Str path = str_format(arena, "%.*s/skills/%.*s/SKILL.md", STR_ARG(root), STR_ARG(name));
    if (str_is(item->kind, "command"))
        path = str_format(arena, "%.*s/commands/%.*s.md", STR_ARG(root), STR_ARG(item->name));
    project_add_item(arena, &setup->project, path, fields, COUNT_OF(fields));
}

static void add_items(Arena *arena, AgentSetup *setup) {
    const ItemList *items = &setup->catalog->items;
    Map plugins = {0};
    for (size_t i = 0; i < items->count; i++) {
        const Item *item = &items->items[i];
        if (!item_is_listed(item)) continue;
        Str root = item->scope.len ? plugin_folder(arena, setup, &plugins, item->scope) : S(".claude");
        add_skill(arena, setup, root, item);
        map_add(arena, &setup->ids, item->label, i);
    }
    /* The Skill tool also takes the name in the frontmatter. */
    for (size_t i = 0; i < items->count; i++) {
        if (item_is_listed(&items->items[i])) map_add(arena, &setup->ids, items->items[i].name, i);
    }
}

static bool prepare(Arena *arena, AgentSetup *setup, Error *err) {
    (void)err;
    /* It has no tool that writes or runs anything, whatever the user's settings allow. */
    static const char *const ARGUMENTS[] = {"--print",
                                            "--output-format=stream-json",
                                            "--input-format=stream-json",
                                            "--verbose",
                                            "--include-partial-messages",
                                            "--no-session-persistence",
                                            "--setting-sources=project,local",
                                            "--settings=.claude/trial.json",
                                            "--strict-mcp-config",
                                            "--permission-mode=default",
                                            "--permission-prompt-tool=stdio",
                                            "--tools=Skill,Read,Glob,Grep",
                                            NULL};
    agent_add_arguments(arena, setup, ARGUMENTS);
    /* This holds even if winnow is killed. */
    vec_push(arena, &setup->arguments, str_format(arena, "--max-turns=%d", AGENT_STEPS_MAX).data);
    if (setup->options.model.len)
        vec_push(arena, &setup->arguments, str_format(arena, "--model=%.*s", STR_ARG(setup->options.model)).data);
    /* The bench may itself be run by Claude Code. */
    vec_push(arena, &setup->environment, "CLAUDECODE");
    vec_push(arena, &setup->environment, "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1");
    vec_push(arena, &setup->environment, str_format(arena, "CLAUDE_CODE_MAX_RETRIES=%zu", setup->options.retries).data);
    add_settings(arena, setup);
    add_items(arena, setup);
    return true;
}

/* A prompt that starts with a slash is run as a command. */
static Str message_for(Arena *arena, Str ask) {
    Buf line = {0};
    buf_add_c(&line, "{\"type\":\"user\",\"message\":{\"role\":\"user\",\"content\":");
    json_add_quoted(&line, str_starts(ask, S("/")) ? str_format(arena, " %.*s", STR_ARG(ask)) : ask);
    buf_add_c(&line, "}}\n");
    return buf_finish(&line, arena);
}

/* After a pick it is left waiting. Before one, it is refused and goes on. */
static void read_permission_request(AgentTrial *trial, const Json *event) {
    if (trial->answer.ids.count) return;
    Str reply = str_format(trial->arena,
                           "{\"type\":\"control_response\",\"response\":{\"subtype\":\"success\",\"request_id\":%.*s,"
                           "\"response\":{\"behavior\":\"deny\",\"message\":\"This is not allowed here.\"}}}\n",
                           STR_ARG(json_source(json_get(event, "request_id"))));
    vec_push(trial->arena, &trial->replies, reply);
}

/* Reading a skill's file loads it as well as the Skill tool does. */
static void read_file_call(AgentTrial *trial, Str path) {
    Str folder = path_name(path_parent(path));
    if (str_is(path_name(path), "SKILL.md") && map_find(&trial->setup->ids, folder)) agent_note_pick(trial, folder);
}

static void read_call(AgentTrial *trial, const Json *call) {
    Str tool = json_get_text(trial->arena, call, "name");
    const Json *input = json_get(call, "input");
    agent_note_call(trial, tool, json_source(input));
    if (str_is(tool, "Skill")) {
        Str name = str_trim(json_get_text(trial->arena, input, "skill"));
        agent_note_pick(trial, str_starts(name, S("/")) ? str_skip(name, 1) : name);
    } else if (str_is(tool, "Read")) {
        read_file_call(trial, json_get_text(trial->arena, input, "file_path"));
    }
}

/* An error of the API comes as a message, once Claude Code has given up on it. */
static void read_message(AgentTrial *trial, const Json *event) {
    const Json *blocks = json_array(json_get(json_get(event, "message"), "content"));
    Str error = json_get_text(trial->arena, event, "error");
    Str words = json_get_text(trial->arena, json_first(blocks), "text");
    if (error.len && str_among(error, HALTING_ERRORS)) {
        agent_halt(trial, words.len ? words : error);
    } else if (error.len) {
        agent_fail(trial, words.len ? words : error);
    }
    JSON_EACH (block, blocks) {
        if (str_is(json_get_text(trial->arena, block, "type"), "tool_use")) read_call(trial, block);
    }
}

/* A reply may load several skills, and only the API's own events say where it ends. */
static void read_stream(AgentTrial *trial, const Json *event) {
    Str type = json_get_text(trial->arena, event, "type");
    Usage *total = &trial->answer.usage;
    if (str_is(type, "message_start")) {
        const Json *usage = json_get(json_get(event, "message"), "usage");
        size_t cached = json_get_size(usage, "cache_read_input_tokens", 0);
        total->cached += cached;
        total->prompt +=
            cached + json_get_size(usage, "input_tokens", 0) + json_get_size(usage, "cache_creation_input_tokens", 0);
    } else if (str_is(type, "message_delta")) {
        total->completion += json_get_size(json_get(event, "usage"), "output_tokens", 0);
    } else if (str_is(type, "message_stop")) {
        agent_end_step(trial);
    }
}

static void read_result(AgentTrial *trial, const Json *event) {
    Str kind = json_get_text(trial->arena, event, "subtype");
    Str words = json_get_text(trial->arena, event, "result");
    if (json_is(json_get(event, "is_error"), JSON_TRUE) && !str_is(kind, "error_max_turns")) {
        agent_fail(trial, words.len ? words : kind);
    } else {
        agent_finish(trial);
    }
}

static void read_event(AgentTrial *trial, const Json *event) {
    Str type = json_get_text(trial->arena, event, "type");
    Str subtype = json_get_text(trial->arena, event, "subtype");
    if (str_is(type, "assistant")) {
        read_message(trial, event);
    } else if (str_is(type, "stream_event")) {
        read_stream(trial, json_get(event, "event"));
    } else if (str_is(type, "control_request")) {
        read_permission_request(trial, event);
    } else if (str_is(type, "result")) {
        read_result(trial, event);
    } else if (str_is(subtype, "init")) {
        agent_note_call(trial, S("model"), json_get_text(trial->arena, event, "model"));
    } else if (str_is(subtype, "api_retry")) {
        trial->trouble = json_get_text(trial->arena, event, "error");
    }
}

static const AgentProgram CLAUDE = {.program = "claude",
                                    .kinds = "skill command",
                                    .prompt_tokens = 5800,
                                    .prepare = prepare,
                                    .message_for = message_for,
                                    .read_event = read_event};

static bool open_claude(Arena *arena, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                        Error *err) {
    return agent_open(arena, &CLAUDE, catalog, options, out, err);
}

const SelectorType SELECTOR_CLAUDE = {
    .name = "claude", .host = "claude-code", .is_remote = true, .open = open_claude, .select = agent_select};
