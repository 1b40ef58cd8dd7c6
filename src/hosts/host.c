#include "hosts/host.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/text_file.h"
#include "hosts/jsonc.h"
#include "hosts/toml.h"

#define EMPTY_OBJECT "{\n}\n"
#define SKILL_FILE \
    { edit_skill, "skills/winnow/SKILL.md", "skills/winnow/SKILL.md", "" }

const char *const PART_NAMES[PART_COUNT] = {"server", "hook", "skill"};

static const char *claude_obstacle(Arena *arena, const Host *host, Part part, Str project) {
    if (part != PART_HOOK) return NULL;
    Str path = host_path(arena, host, part, project);
    Str files[] = {path, path_join(arena, path_parent(path), S("settings.local.json")),
                   host_path(arena, host, PART_HOOK, S(""))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Str text;
        Jsonc settings;
        Error ignored;
        if (text_file_read(arena, files[i], CONFIG_BYTES_MAX, &text, &ignored) &&
            jsonc_parse(arena, files[i], text, &settings, &ignored) &&
            json_is(json_get(settings.root, "disableAllHooks"), JSON_TRUE)) {
            return str_format(arena, "disableAllHooks is set in %.*s", STR_ARG(files[i])).data;
        }
    }
    return NULL;
}

/* The user's config.toml notes which projects are trusted, and which hooks are approved, by file and position. */
static const char *codex_obstacle(Arena *arena, const Host *host, Part part, Str project) {
    if (part == PART_SKILL) return NULL;
    Str config = host_path(arena, host, PART_SERVER, S(""));
    Str text;
    TomlLines lines = {0};
    Error ignored;
    if (text_file_read(arena, config, CONFIG_BYTES_MAX, &text, &ignored))
        toml_scan(arena, config, text, &lines, &ignored);
    const TomlLine *trust = toml_find(&lines, str_format(arena, "projects.%.*s.trust_level", STR_ARG(project)));
    if (project.len && !(trust && str_is(toml_text(arena, trust->value), "trusted")))
        return "Codex skips it until you trust this project: start codex here, and it will ask";
    if (part != PART_HOOK) return NULL;
    Str path = host_path(arena, host, part, project);
    Str approval = str_format(arena, "hooks.state.%.*s:post_tool_use:%.*s.trusted_hash", STR_ARG(path),
                              STR_ARG(hook_position(arena, host, path)));
    return toml_find(&lines, approval) ? NULL : "Codex skips it until you approve it: start codex and enter /hooks";
}

const Host HOSTS[] = {
    {"claude", "Claude Code", "claude", ".claude", "CLAUDE_CONFIG_DIR",
     .files = {{edit_json_server, "../.claude.json", "../.mcp.json", EMPTY_OBJECT},
               {edit_json_hook, "settings.json", "settings.json", EMPTY_OBJECT},
               SKILL_FILE},
     .server_arguments = "mcp", .hook = &HOOK_CLAUDE, .hook_event = "PostToolUse", .hook_matcher = "Read|Bash",
     .groups_hooks = true, .next_step = "Restart Claude Code.", .obstacle = claude_obstacle},
    {"codex", "Codex", "codex", ".codex", "CODEX_HOME",
     .files = {{edit_toml_server, "config.toml", "config.toml", ""},
               {edit_json_hook, "hooks.json", "hooks.json", EMPTY_OBJECT},
               SKILL_FILE},
     .server_arguments = "mcp", .hook = &HOOK_CODEX, .hook_event = "PostToolUse", .hook_matcher = "Bash",
     .groups_hooks = true, .next_step = "Restart Codex, and approve the hook in /hooks.", .obstacle = codex_obstacle},
    {"cursor", "Cursor", "cursor cursor-agent", ".cursor", NULL,
     .files = {{edit_json_server, "mcp.json", "mcp.json", EMPTY_OBJECT},
               {edit_json_hook, "hooks.json", "hooks.json", "{\n  \"version\": 1\n}\n"},
               SKILL_FILE},
     /* Cursor does not start a server in the project. */
     .server_arguments = "mcp --repo ${workspaceFolder}", .hook = &HOOK_CURSOR, .hook_event = "preToolUse",
     .hook_matcher = "Shell", .next_step = "Restart Cursor."},
    {0},
};

const Host *host_find(Str name) {
    for (const Host *host = HOSTS; host->name; host++) {
        if (str_is(name, host->name)) return host;
    }
    return NULL;
}

static Str moved_folder(const Host *host) {
    return str_from(host->folder_variable ? getenv(host->folder_variable) : NULL);
}

static Str user_folder(Arena *arena, const Host *host) {
    Str moved = moved_folder(host);
    return fs_absolute(arena, moved.len ? moved : path_join(arena, fs_home(), str_from(host->folder)));
}

Str host_path(Arena *arena, const Host *host, Part part, Str project) {
    Str folder = project.len ? path_join(arena, project, str_from(host->folder)) : user_folder(arena, host);
    Str path = str_from(project.len ? host->files[part].project_path : host->files[part].user_path);
    /* A file that lies beside the usual folder lies inside one that was moved. */
    if (!project.len && moved_folder(host).len && str_starts(path, S("../"))) path = path_name(path);
    return path_normalize(arena, path_join(arena, folder, path));
}

Str host_find_program(Arena *arena, Str name) {
    for (Str rest = str_from(getenv("PATH")), folder; str_next(&rest, ':', &folder);) {
        Str path = path_join(arena, folder, name);
        if (str_starts(path, S("/")) && fs_info(path).kind == FS_FILE && access(path.data, X_OK) == 0) return path;
    }
    return S("");
}

bool host_is_present(Arena *arena, const Host *host) {
    for (Str rest = str_from(host->programs), name; str_next(&rest, ' ', &name);) {
        if (host_find_program(arena, name).len) return true;
    }
    return fs_info(user_folder(arena, host)).kind == FS_DIRECTORY;
}
