#include "base/text/path.h"
#include "code/tree/git.h"
#include "code/tree/root.h"
#include "ops/agents/agents.h"
#include "ops/agents/findings.h"
#include "os/fs.h"

enum { ATTEMPTS_MAX = 8 };

/* The part of `text` that differs from `other`. */
static Str difference(Str text, Str other) {
    size_t from = str_shared_prefix(text, other);
    size_t tail = 0;
    while (tail < MIN(text.len, other.len) - from && text.data[text.len - 1 - tail] == other.data[other.len - 1 - tail])
        tail++;
    return str_slice(text, from, text.len - tail);
}

static bool switches_results(const Plan *plan, Part part) {
    const Edit *edit = &plan->edit;
    bool can_switch = part == PART_HOOK && edit->started.len && edit->host->hook_slot.results_matcher;
    return can_switch && edit->had_tool_results != edit->tool_results;
}

/* Only winnow's own bytes are shown: their neighbours may be secrets. */
static Str describe_change(const Plan *plan, Part part) {
    const Edit *edit = &plan->edit;
    if (part == PART_SKILL || edit->remove) return S("");
    if (edit->started.len && !str_equal(edit->started, edit->program))
        return str_format(edit->arena, "%.*s becomes %.*s", STR_ARG(edit->started), STR_ARG(edit->program));
    if (switches_results(plan, part))
        return edit->tool_results ? S("it will swap tool results too") : S("it will no longer swap tool results");
    Str added = difference(edit->text, plan->before);
    return str_trim(str_skip(added, str_starts(added, S(","))));
}

static const char *state_of(const Plan *plan) {
    if (!plan->changes) return "unchanged";
    if (plan->edit.remove) return "removed";
    return plan->edit.found ? "updated" : "added";
}

/* In a checkout where git cannot say, the file counts as tracked. */
static bool is_tracked(Arena *arena, Str path) {
    Str folder = path_parent(host_real_path(arena, path));
    StrList words = git_words(arena, "ls-files --");
    Str listed;
    Error ignored;
    vec_push(arena, &words, path_name(path));
    return git_enclosing_checkout(arena, folder).len &&
           (!git_run(arena, folder, &words, NULL, &listed, &ignored) || listed.len);
}

/* Plans again whenever another program has written the file in the meantime. */
static bool change_file(Arena *arena, const Wiring *wiring, bool dry_run, Plan *plan, Error *err) {
    for (size_t attempt = 0; attempt < ATTEMPTS_MAX; attempt++) {
        bool stale = false;
        if (!wiring_plan(arena, wiring, plan, err) || !wiring_check_place(wiring, plan, err)) return false;
        if (plan->changes && plan->deletes && is_tracked(arena, plan->edit.path)) {
            plan->deletes = false;
            plan->edit.note = S("nothing else is in the file, but git tracks it, so it stays");
        }
        if (!dry_run && !wiring_apply(plan, &stale, err)) return false;
        if (!stale) return true;
    }
    return error_set(err, ERROR_INPUT, "%.*s keeps changing: close %s and try again", STR_ARG(plan->edit.path),
                     wiring->host->title);
}

/* True when the file changes. */
static bool wire_part(const Request *request, const Wiring *wiring, Findings *findings, Reply *reply) {
    bool dry_run = request_flag(request, "dry_run");
    Plan plan;
    Error err;
    bool ok = change_file(request->arena, wiring, dry_run, &plan, &err);
    Finding row = {wiring->host, wiring->part, ok ? state_of(&plan) : "failed", plan.edit.path, plan.edit.note};
    bool is_described = ok && plan.changes && (dry_run || switches_results(&plan, wiring->part));
    if (is_described && !row.detail.len) row.detail = describe_change(&plan, wiring->part);
    if (!ok) {
        row.detail = str_copy(request->arena, str_from(err.message));
        reply->failed = true;
        reply->failure = row.detail;
    }
    vec_push(request->arena, &findings->rows, row);
    return ok && plan.changes;
}

static bool is_wired(Arena *arena, Wiring wiring) {
    for (wiring.part = 0; wiring.part < PART_COUNT; wiring.part++) {
        Plan plan;
        Error ignored;
        if (wiring_plan(arena, &wiring, &plan, &ignored) && plan.changes) return true;
    }
    return false;
}

/* The commands that are registered find the data directory by their environment alone. */
static bool has_own_data_dir(const Request *request) {
    Request usual = *request;
    Error ignored;
    return request_set_data_dir(&usual, S(""), &ignored) && !str_equal(usual.data_dir, request->data_dir);
}

static bool found_no_host(Arena *arena, Error *err) {
    StrList names = {0};
    for (size_t i = 0; HOSTS[i]; i++) vec_push(arena, &names, str_from(HOSTS[i]->name));
    return error_set(err, ERROR_NOT_FOUND, "no agent was found here: name one to install anyway (%s)",
                     str_join(arena, &names, " ").data);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    Wiring wiring = {.remove = request_flag(request, "remove"), .tool_results = request_flag(request, "tool_results")};
    Findings findings = {0};
    bool dry_run = request_flag(request, "dry_run");
    if (request_flag(request, "project") && !root_choose(arena, S(""), &wiring.project, err))
        return error_set(err, ERROR_INPUT, "this is not a project: run --project inside one");
    if (!fs_home().len) return error_set(err, ERROR_INPUT, "there is no home directory: set HOME");
    for (size_t i = 0; HOSTS[i]; i++) {
        wiring.host = HOSTS[i];
        /* A host that is not here may have left its files, or a project may hold a colleague's. */
        bool is_covered = findings_cover(request, wiring.host);
        if (!is_covered && (!wiring.remove || request_has(request, "host") || !is_wired(arena, wiring))) continue;
        bool changed = false;
        for (wiring.part = 0; wiring.part < PART_COUNT; wiring.part++)
            changed |= wire_part(request, &wiring, &findings, reply);
        if (changed && !wiring.remove && !dry_run) vec_push(arena, &findings.notes, str_from(wiring.host->next_step));
    }
    if (!findings.rows.count && wiring.remove) vec_push(arena, &findings.notes, S("There is nothing to remove."));
    if (!wiring.remove && has_own_data_dir(request))
        vec_push(arena, &findings.notes, S("--data-dir is not passed on: set WINNOW_DATA_DIR where the agents start."));
    if (!findings.rows.count && !wiring.remove) return found_no_host(arena, err);
    if (dry_run) vec_push(arena, &findings.notes, S("A dry run: nothing was written."));
    findings_write(request, &findings, reply);
    return true;
}

static const Param PARAMS[] = {
    HOST_PARAM(0, "Only this host, found or not"),
    {"project", PARAM_FLAG, .help = "Write this project's files, not the user's"},
    {"tool_results", PARAM_FLAG, .help = "Also swap the JSON and tables that any command or MCP tool returns"},
    {"dry_run", PARAM_FLAG, .help = "Show what would change, and write nothing"},
    {"remove", PARAM_FLAG, .help = "Take winnow out again"},
    {0},
};

const Operation OPERATION_INSTALL = {
    .name = "install",
    .summary = "Register the MCP server, the hook and a skill with the agents on this machine",
    .details = "Every other byte of each file stays as it is, and a file that cannot be parsed is left untouched. A "
               "second run changes nothing. No permission is granted: the agent asks as it does for any tool.",
    .examples = "winnow install\nwinnow install claude --project --dry-run\nwinnow install --remove",
    .params = PARAMS,
    .run = run,
};
