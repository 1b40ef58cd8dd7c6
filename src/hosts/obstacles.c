/* What makes each host pass over an entry that is in its file. */
#include "base/text/path.h"
#include "hosts/host.h"
#include "hosts/jsonc.h"
#include "hosts/toml.h"
#include "os/fs.h"
#include "os/text_file.h"

/* Its root is NULL when the file is missing or cannot be understood. */
static Jsonc read_json(Arena *arena, Str path) {
    Str bytes;
    Jsonc file;
    Error ignored;
    bool ok = fs_read(arena, path, LIMIT_HOST_CONFIG_BYTES, &bytes, &ignored) &&
              jsonc_parse(arena, path, bytes, &file, &ignored);
    return ok ? file : (Jsonc){0};
}

static TomlLines read_toml(Arena *arena, Str path) {
    Str text;
    TomlLines lines = {0};
    Error ignored;
    if (text_file_read(arena, path, LIMIT_HOST_CONFIG_BYTES, &text, &ignored))
        toml_scan(arena, path, text, &lines, &ignored);
    return lines;
}

static Jsonc own_file(Arena *arena, const Placement *placed) {
    return read_json(arena, host_path(arena, placed->host, placed->part, placed->project));
}

static bool lists_winnow(Arena *arena, const Json *names) {
    JSON_EACH (name, names) {
        if (str_is(json_text(arena, name), "winnow")) return true;
    }
    return false;
}

/* The strongest of Claude Code's settings come first. Lists add up; of a flag, only the first counts. */
static const char *claude_settings_obstacle(Arena *arena, const Placement *placed) {
    Str shared = host_path(arena, placed->host, PART_HOOK, placed->here);
    Str files[] = {path_join(arena, path_parent(shared), S("settings.local.json")), shared,
                   host_path(arena, placed->host, PART_HOOK, S(""))};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const Json *settings = read_json(arena, files[i]).root;
        const Json *flag = json_get(settings, "disableAllHooks");
        if (placed->part == PART_HOOK && flag) {
            return json_is(flag, JSON_TRUE)
                       ? str_format(arena, "disableAllHooks is set in %.*s", STR_ARG(files[i])).data
                       : NULL;
        }
        if (placed->part == PART_SERVER && placed->project.len &&
            lists_winnow(arena, json_get(settings, "disabledMcpjsonServers")))
            return str_format(arena, "disabledMcpjsonServers names it in %.*s", STR_ARG(files[i])).data;
    }
    return NULL;
}

const char *obstacle_in_claude(Arena *arena, const Placement *placed) {
    if (placed->part == PART_SKILL) return NULL;
    Jsonc file = own_file(arena, placed);
    size_t mark = str_starts(file.text, S("\uFEFF")) ? strlen("\uFEFF") : 0;
    if (!str_equal(str_skip(file.text, mark), str_skip(file.plain, mark)))
        return "Claude Code cannot read a file with comments or trailing commas";
    const char *obstacle = claude_settings_obstacle(arena, placed);
    if (obstacle || placed->part != PART_SERVER) return obstacle;
    const Json *state = read_json(arena, host_path(arena, placed->host, PART_SERVER, S(""))).root;
    const Json *project = json_get(json_get(state, "projects"), str_c(arena, placed->main));
    return lists_winnow(arena, json_get(project, "disabledMcpServers"))
               ? "it is switched off for this project: start claude and enter /mcp"
               : NULL;
}

static Str codex_trust(Arena *arena, const TomlLines *user, Str project) {
    return toml_text(arena, toml_value(arena, user, str_format(arena, "projects.%.*s.trust_level", STR_ARG(project))));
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

/* An approval names the hook by file and position. A worktree has the hooks of its main checkout. */
static const char *codex_hook_obstacle(Arena *arena, const Placement *placed, const TomlLines *user) {
    Str path = host_path(arena, placed->host, PART_HOOK, placed->project.len ? placed->main : S(""));
    Jsonc file = read_json(arena, path);
    Str position = hook_position(arena, placed->host, file.root);
    if (!position.len && placed->project.len && !str_equal(placed->here, placed->main))
        return str_format(arena, "Codex takes a worktree's hooks from %.*s: install there", STR_ARG(placed->main)).data;
    if (!str_equal(file.text, file.plain)) return "Codex cannot read a file with comments, trailing commas or a BOM";
    Str state = str_format(arena, "hooks.state.%.*s:post_tool_use:%.*s", STR_ARG(path), STR_ARG(position));
    if (!toml_value(arena, user, str_format(arena, "%s.trusted_hash", state.data)).len)
        return "Codex skips it until you approve it: start codex and enter /hooks";
    return codex_switched_off(arena, placed->host, S(""), str_format(arena, "%s.enabled", state.data));
}

/* The user's config.toml notes which projects are trusted, and which hooks are approved. */
const char *obstacle_in_codex(Arena *arena, const Placement *placed) {
    if (placed->part == PART_SKILL) return NULL;
    TomlLines user = read_toml(arena, host_path(arena, placed->host, PART_SERVER, S("")));
    Str trust = codex_trust(arena, &user, placed->here);
    bool is_trusted = str_is(trust.len ? trust : codex_trust(arena, &user, placed->main), "trusted");
    if (placed->project.len && !is_trusted)
        return "Codex skips it until you trust this project: start codex here, and it will ask";
    const char *off =
        codex_switched_off(arena, placed->host, is_trusted ? placed->here : S(""),
                           placed->part == PART_HOOK ? S("features.hooks") : S("mcp_servers.winnow.enabled"));
    return off || placed->part != PART_HOOK ? off : codex_hook_obstacle(arena, placed, &user);
}

const char *obstacle_in_cursor(Arena *arena, const Placement *placed) {
    if (placed->part != PART_HOOK || json_get(own_file(arena, placed).root, "version")) return NULL;
    return placed->project.len ? "the file has no \"version\"; run: winnow install cursor --project"
                               : "the file has no \"version\"; run: winnow install cursor";
}
