#include "hosts/host.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text_file.h"
#include "hosts/jsonc.h"
#include "hosts/toml.h"

#define EMPTY_OBJECT "{\n}\n"
#define SKILL_FILE \
    { edit_skill, "skills/winnow/SKILL.md", "skills/winnow/SKILL.md", "" }

const char *const PART_NAMES[PART_COUNT] = {"server", "hook", "skill"};

/* NULL when the file is missing or cannot be understood. */
static const Json *read_json(Arena *arena, Str path) {
    Str text;
    Jsonc file;
    Error ignored;
    bool ok = text_file_read(arena, path, LIMIT_HOST_CONFIG_BYTES, &text, &ignored) &&
              jsonc_parse(arena, path, text, &file, &ignored);
    return ok ? file.root : NULL;
}

static TomlLines read_toml(Arena *arena, Str path) {
    Str text;
    TomlLines lines = {0};
    Error ignored;
    if (text_file_read(arena, path, LIMIT_HOST_CONFIG_BYTES, &text, &ignored))
        toml_scan(arena, path, text, &lines, &ignored);
    return lines;
}

static const char *claude_obstacle(Arena *arena, const Host *host, Part part, Str project, Str here) {
    Str path = host_path(arena, host, PART_HOOK, here);
    Str files[] = {path, path_join(arena, path_parent(path), S("settings.local.json")),
                   host_path(arena, host, PART_HOOK, S(""))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Json *settings = read_json(arena, files[i]);
        if (part == PART_HOOK && json_is(json_get(settings, "disableAllHooks"), JSON_TRUE))
            return str_format(arena, "disableAllHooks is set in %.*s", STR_ARG(files[i])).data;
        if (part != PART_SERVER || !project.len) continue;
        JSON_EACH (name, json_get(settings, "disabledMcpjsonServers")) {
            if (str_is(json_text(arena, name), "winnow"))
                return str_format(arena, "disabledMcpjsonServers names it in %.*s", STR_ARG(files[i])).data;
        }
    }
    return NULL;
}

static bool codex_trusts(Arena *arena, const TomlLines *user, Str project) {
    const TomlLine *trust = toml_find(user, str_format(arena, "projects.%.*s.trust_level", STR_ARG(project)));
    return trust && str_is(toml_text(arena, trust->value), "trusted");
}

/* Says where the flag `name` is false, or NULL. The setting of a `trusted` project comes before the user's. */
static const char *codex_switched_off(Arena *arena, const Host *host, Str trusted, Str name) {
    Str files[] = {host_path(arena, host, PART_SERVER, trusted), host_path(arena, host, PART_SERVER, S(""))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        TomlLines lines = read_toml(arena, files[i]);
        Str value = toml_value(arena, &lines, name);
        if (str_is(value, "false"))
            return str_format(arena, "%.*s is false in %.*s", STR_ARG(name), STR_ARG(files[i])).data;
        if (value.len) break;
    }
    return NULL;
}

/* The user's config.toml notes which projects are trusted, and which hooks are approved, by file and position. */
static const char *codex_obstacle(Arena *arena, const Host *host, Part part, Str project, Str here) {
    if (part == PART_SKILL) return NULL;
    TomlLines user = read_toml(arena, host_path(arena, host, PART_SERVER, S("")));
    if (project.len && !codex_trusts(arena, &user, project))
        return "Codex skips it until you trust this project: start codex here, and it will ask";
    const char *off = codex_switched_off(arena, host, codex_trusts(arena, &user, here) ? here : S(""),
                                         part == PART_HOOK ? S("features.hooks") : S("mcp_servers.winnow.enabled"));
    if (off || part != PART_HOOK) return off;
    Str path = host_path(arena, host, part, project);
    Str state = str_format(arena, "hooks.state.%.*s:post_tool_use:%.*s", STR_ARG(path),
                           STR_ARG(hook_position(arena, host, path)));
    if (!toml_value(arena, &user, str_format(arena, "%s.trusted_hash", state.data)).len)
        return "Codex skips it until you approve it: start codex and enter /hooks";
    return codex_switched_off(arena, host, S(""), str_format(arena, "%s.enabled", state.data));
}

static const char *cursor_obstacle(Arena *arena, const Host *host, Part part, Str project, Str here) {
    (void)here;
    if (part != PART_HOOK || json_get(read_json(arena, host_path(arena, host, part, project)), "version")) return NULL;
    return project.len ? "the file has no \"version\"; run: winnow install cursor --project"
                       : "the file has no \"version\"; run: winnow install cursor";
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
     .hook_matcher = "Shell", .versions_hooks = true, .next_step = "Restart Cursor.", .obstacle = cursor_obstacle},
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

bool host_is_winnow(Arena *arena, Str command) {
    Str self, real;
    Error ignored;
    if (str_is(path_name(command), "winnow")) return true;
    if (str_find_char(command, '/') == STR_NONE) command = host_find_program(arena, command);
    return process_own_path(arena, &self, &ignored) && fs_resolve(arena, command, &real, &ignored) &&
           str_equal(real, self);
}

Str host_real_path(Arena *arena, Str path) {
    Str real;
    Error missing;
    for (Str known = path; known.len > 1; known = path_parent(known)) {
        if (fs_resolve(arena, known, &real, &missing))
            return path_normalize(arena,
                                  str_format(arena, "%.*s%.*s", STR_ARG(real), STR_ARG(str_skip(path, known.len))));
    }
    return path;
}

bool host_is_present(Arena *arena, const Host *host) {
    for (Str rest = str_from(host->programs), name; str_next(&rest, ' ', &name);) {
        if (host_find_program(arena, name).len) return true;
    }
    return fs_info(user_folder(arena, host)).kind == FS_DIRECTORY;
}
