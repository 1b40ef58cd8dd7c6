/* Claude Code in print mode, as version 2.1.358 has it. */
#include "base/text/path.h"
#include "guidance/capture/program.h"
#include "guidance/catalog/setups/claude_settings.h"

/* Each is a name and its value. They switch off every other provider, and every login. */
static const char *const VARIABLES[][2] = {
    {"ANTHROPIC_API_KEY", "none"},
    {"ANTHROPIC_AUTH_TOKEN", ""},
    {"ANTHROPIC_CUSTOM_HEADERS", ""},
    {"CLAUDE_CODE_OAUTH_TOKEN", ""},
    {"CLAUDE_CODE_USE_BEDROCK", ""},
    {"CLAUDE_CODE_USE_VERTEX", ""},
    {"CLAUDE_CODE_USE_FOUNDRY", ""},
    {"CLAUDE_CODE_USE_MANTLE", ""},
    {"CLAUDE_CODE_USE_ANTHROPIC_AWS", ""},
    {"CLAUDE_CODE_MAX_RETRIES", "0"},
    {"CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"},
    {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"},
    {"DISABLE_AUTOUPDATER", "1"},
    {"DISABLE_TELEMETRY", "1"},
    {"NO_PROXY", "127.0.0.1"},
    {"no_proxy", "127.0.0.1"},
};

/* In both places: the "env" of the user's settings outranks the real environment. */
static void set_variable(Arena *arena, Launch *launch, JsonWriter *json, const char *name, const char *value) {
    json_put_c(json, name, value);
    vec_push(arena, &launch->environment, str_format(arena, "%s=%s", name, value).data);
}

static Str overriding_settings(Arena *arena, Launch *launch) {
    const HostSetup *setup = &launch->catalog->setup;
    Buf text = {0};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    json_put_bool(&json, "disableAllHooks", true);
    json_put_c(&json, "apiKeyHelper", "");
    json_open_object(&json, "env");
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        set_variable(arena, launch, &json, VARIABLES[i][0], VARIABLES[i][1]);
    set_variable(arena, launch, &json, "ANTHROPIC_BASE_URL", launch->url.data);
    /* These may have come from the project's "env", which is not passed on. */
    Str budget = setup->budget_characters ? str_format(arena, "%zu", setup->budget_characters) : S("");
    set_variable(arena, launch, &json, env_name(ENV_SLASH_COMMAND_TOOL_CHAR_BUDGET), budget.data);
    set_variable(arena, launch, &json, env_name(ENV_CLAUDE_CODE_DISABLE_1M_CONTEXT),
                 setup->refuses_long_window ? "1" : "");
    json_close_object(&json);
    json_close_object(&json);
    return buf_finish(&text, arena);
}

static void add_project_settings(Arena *arena, Launch *launch, Str file) {
    Buf text = {0};
    JsonWriter json = {.out = &text};
    json_open_object(&json, NULL);
    claude_settings_put(arena, &json, path_join(arena, launch->catalog->path, file),
                        CLAUDE_MENU_SETTINGS " enabledPlugins");
    json_close_object(&json);
    project_add(arena, &launch->project, file, buf_finish(&text, arena));
}

static void prepare(Arena *arena, Launch *launch) {
    static const char *const ARGUMENTS[] = {"--print", "--no-session-persistence", "--strict-mcp-config",
                                            "--permission-mode=dontAsk", "--max-turns=1"};
    Str model = launch->catalog->setup.model;
    StrList files = claude_settings_files(arena, launch->catalog->path, launch->project_only);
    for (size_t i = 0; i < files.count; i++) add_project_settings(arena, launch, files.items[i]);
    Str settings = overriding_settings(arena, launch);
    vec_push(arena, &launch->arguments, str_format(arena, "--settings=%s", settings.data).data);
    for (size_t i = 0; i < COUNT_OF(ARGUMENTS); i++) vec_push(arena, &launch->arguments, ARGUMENTS[i]);
    if (model.len) vec_push(arena, &launch->arguments, str_format(arena, "--model=%.*s", STR_ARG(model)).data);
    vec_push(arena, &launch->environment, env_name(ENV_ANTHROPIC_MODEL));
    /* winnow may itself be run by Claude Code. */
    vec_push(arena, &launch->environment, "CLAUDECODE");
}

static const ListLayout LISTS[] = {
    {"available for use with the Skill tool:\n", "skill", NULL},
    {"Available agent types for the Agent tool:\n", "subagent", "(Tools: "},
    {0},
};

const CaptureProgram CAPTURE_CLAUDE = {.name = "claude", .prepare = prepare, .lists = LISTS};
