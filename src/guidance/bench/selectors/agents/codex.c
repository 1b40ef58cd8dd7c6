/* `codex exec`, as version 0.177.3 has it. Codex has no tool for skills, so a pick is a command that names a SKILL.md,
 * and a step is one call of a tool. */
#include "base/json/json_writer.h"
#include "base/text/path.h"
#include "base/text/text.h"
#include "guidance/bench/selectors/agents/agent.h"
#include "guidance/catalog/setups/codex_servers.h"
#include "os/fs.h"

#define SKILL_FILE "/SKILL.md"

enum { SKILL_DEPTH_MAX = 6, STATUS_BAD_USAGE = 2 };

/* Codex gives an error no code, only words. */
static const char *const HALTING_WORDS[] = {"usage limit", "quota",      "credits",     "status 401", "status 402",
                                            "status 403",  "status 429", "status: 429", "sign in",    "log in"};

static void set(Arena *arena, AgentSetup *setup, const char *setting) {
    agent_add_arguments(arena, setup, (const char *[]){"-c", setting, NULL});
}

/* Codex's own skills are in a hidden folder, and stay on the menu. */
static void add_installed_skills(Arena *arena, Buf *list, Str folder, size_t depth) {
    FsEntries entries;
    Error ignored;
    if (depth > SKILL_DEPTH_MAX || !fs_list(arena, folder, &entries, &ignored)) return;
    for (size_t i = 0; i < entries.count; i++) {
        Str name = entries.items[i].name;
        Str path = path_join(arena, folder, name);
        if (str_is(name, "SKILL.md")) {
            buf_add_c(list, "{enabled=false,path=");
            json_add_quoted(list, path);
            buf_add_c(list, "},");
        } else if (!str_starts(name, S(".")) && fs_info(path).kind == FS_DIRECTORY) {
            add_installed_skills(arena, list, path, depth + 1);
        }
    }
}

static void switch_off_installed_skills(Arena *arena, AgentSetup *setup, Str home) {
    Buf setting = {0};
    buf_add_c(&setting, "skills.config=[");
    add_installed_skills(arena, &setting, path_join(arena, home, S("skills")), 0);
    add_installed_skills(arena, &setting, path_join(arena, fs_home(), S(".agents/skills")), 0);
    buf_add_c(&setting, "]");
    set(arena, setup, buf_finish(&setting, arena).data);
}

/* The menu shows a skill's folder, so that keeps its name where it can. */
static void add_items(Arena *arena, AgentSetup *setup) {
    const ItemList *items = &setup->catalog->items;
    for (size_t i = 0; i < items->count; i++) {
        const Item *item = &items->items[i];
        if (!item_is_listed(item)) continue;
        Str folder = path_name(path_parent(item->path));
        while (!map_add(arena, &setup->ids, folder, i)) folder = str_format(arena, "%.*s-%zu", STR_ARG(folder), i);
        const ProjectField fields[] = {{"name", item->label}, {"description", item->description}};
        Str path = str_format(arena, ".agents/skills/%.*s" SKILL_FILE, STR_ARG(folder));
        project_add_item(arena, &setup->project, path, fields, COUNT_OF(fields));
    }
}

/* A command that the sandbox stops leaves no event, so where it cannot start, every pick would look like a miss. */
static bool check_sandbox(Arena *arena, const AgentSetup *setup, Error *err) {
    static const char *const ARGUMENTS[] = {"sandbox", "-c", "sandbox_mode=\"read-only\"", "--", "/bin/sh", "-c",
                                            ":",       NULL};
    CommandResult result;
    if (!agent_run(arena, setup, ARGUMENTS, &result, err)) return false;
    /* Other versions spell this command differently. */
    if (!result.status || result.status == STATUS_BAD_USAGE) return true;
    return error_set(err, ERROR_SYSTEM,
                     "Codex cannot run a command in its sandbox here, so it could read no skill: %.*s",
                     STR_ARG(text_squeeze(arena, result.errors)));
}

static bool prepare(Arena *arena, AgentSetup *setup, Error *err) {
    /* The user's rules may let a command out of the sandbox. */
    static const char *const ARGUMENTS[] = {
        "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox=read-only", NULL};
    static const char *const SETTINGS[] = {
        "approval_policy=\"never\"", "web_search=\"disabled\"",   "notify=[]",
        "features.hooks=false",      "features.plugins=false",    "features.apps=false",
        "features.memories=false",   "features.multi_agent=false"};
    Str home = host_folder(arena, setup->catalog->host, S(""));
    agent_add_arguments(arena, setup, ARGUMENTS);
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) set(arena, setup, SETTINGS[i]);
    switch_off_installed_skills(arena, setup, home);
    set(arena, setup, codex_servers_off(arena, home).data);
    if (setup->options.model.len)
        vec_push(arena, &setup->arguments, str_format(arena, "--model=%.*s", STR_ARG(setup->options.model)).data);
    vec_push(arena, &setup->arguments, "-");
    add_items(arena, setup);
    return check_sandbox(arena, setup, err);
}

/* The folder that `path` ends in: the catalog's longest, since a name may hold a space; else one of Codex's own. */
static Str skill_at_end(const AgentTrial *trial, Str path) {
    Str name = path_name(path);
    for (size_t at = 0; at < name.len; at++) {
        bool starts_word = !at || strchr(" \"'", name.data[at - 1]);
        if (starts_word && map_find(&trial->setup->ids, str_skip(name, at))) return str_skip(name, at);
    }
    bool is_bundled = str_is(path_name(path_parent(path)), ".system") && str_find_char(name, '*') == STR_NONE;
    return is_bundled ? name : S("");
}

static void read_command(AgentTrial *trial, Str command) {
    agent_note_call(trial, S("command"), command);
    for (size_t at; (at = str_find(command, S(SKILL_FILE))) != STR_NONE;) {
        agent_note_pick(trial, skill_at_end(trial, str_slice(command, 0, at)));
        command = str_skip(command, at + strlen(SKILL_FILE));
    }
}

static void read_call(AgentTrial *trial, const Json *item) {
    Str type = json_get_text(trial->arena, item, "type");
    if (str_is(type, "command_execution")) {
        read_command(trial, json_get_text(trial->arena, item, "command"));
    } else {
        agent_note_call(trial, S("tool"), type);
    }
    agent_end_step(trial);
}

static void read_failure(AgentTrial *trial, Str words) {
    Str lowered = str_lower(trial->arena, words);
    for (size_t i = 0; i < COUNT_OF(HALTING_WORDS); i++) {
        if (!str_contains(lowered, str_from(HALTING_WORDS[i]))) continue;
        agent_halt(trial, words);
        return;
    }
    agent_fail(trial, words);
}

/* Tokens are told only at the end of a turn, which a trial that is ended early never reaches. */
static void read_event(AgentTrial *trial, const Json *event) {
    Str type = json_get_text(trial->arena, event, "type");
    if (str_is(type, "item.started")) {
        read_call(trial, json_get(event, "item"));
    } else if (str_is(type, "turn.completed")) {
        const Json *usage = json_get(event, "usage");
        trial->answer.usage = (Usage){.prompt = json_get_size(usage, "input_tokens", 0),
                                      .completion = json_get_size(usage, "output_tokens", 0),
                                      .cached = json_get_size(usage, "cached_input_tokens", 0),
                                      .reasoning = json_get_size(usage, "reasoning_output_tokens", 0)};
        agent_end_step(trial);
        agent_finish(trial);
    } else if (str_is(type, "turn.failed")) {
        read_failure(trial, json_get_text(trial->arena, json_get(event, "error"), "message"));
    } else if (str_is(type, "error")) {
        trial->trouble = json_get_text(trial->arena, event, "message");
    }
}

static const AgentProgram CODEX = {
    .program = "codex", .kinds = "skill", .prompt_tokens = 7600, .prepare = prepare, .read_event = read_event};

static bool open_codex(Arena *arena, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                       Error *err) {
    return agent_open(arena, &CODEX, catalog, options, out, err);
}

const SelectorType SELECTOR_CODEX = {
    .name = "codex", .host = "codex", .is_remote = true, .open = open_codex, .select = agent_select};
