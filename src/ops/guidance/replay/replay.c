/* `replay`: what real agents were shown and used, set beside the catalog and the bench. */
#include "ops/guidance/replay/replay.h"

#include "guidance/bench/runs/run_store.h"
#include "guidance/catalog/catalog_files.h"
#include "ops/guidance/request.h"
#include "os/fs.h"

enum { TURNS_KEPT = 500 };

static bool read_field(const Request *request, const Catalog *catalog, Replay *replay, Error *err) {
    Arena *arena = request->arena;
    TranscriptOptions options = {.paths = *request_list(request, "transcripts"),
                                 .host = field_find_host(request_text(request, "host"))};
    if (catalog->package && !options.paths.count && !request_flag(request, "everywhere")) {
        if (!tape_read(arena, catalog->path, replay->tape_run, &replay->tape, err)) return false;
        field_add_tape(&replay->field, &replay->tape);
        return true;
    }
    if (replay->tape_run.len)
        return error_set(err, ERROR_USAGE,
                         "--run picks among the run ids of a ghost package's tape; --bench names a run of the bench");
    if (!options.paths.count && !request_flag(request, "everywhere"))
        options.project = catalog_project_root(arena, fs_absolute(arena, S(".")));
    replay->project = options.project;
    return field_read_transcripts(&replay->field, &options, err);
}

static bool read_bench(const Request *request, const Catalog *catalog, Replay *replay, Error *err) {
    if (!request_has(request, "bench")) {
        replay->run = run_store_latest(request->arena, request->data_dir, catalog->path);
    } else if (!load_run(request, request_text(request, "bench"), &replay->run, err)) {
        return false;
    }
    if (replay->run.catalog) replay->analysis = analysis_of(request->arena, &replay->run);
    return true;
}

static bool answer(const Request *request, const Catalog *catalog, Replay *replay, Reply *reply, Error *err) {
    Field *field = &replay->field;
    if (!read_field(request, catalog, replay, err)) return false;
    field_finish(field);
    if (field->only.len && !field->turns.count) {
        return error_set(err, ERROR_NOT_FOUND, "no ask has the id '%.*s': 'winnow replay' lists them",
                         STR_ARG(field->only));
    }
    replay->uptake = uptake_of(request->arena, catalog, field);
    if (request_flag(request, "save")) return save_turns(request, replay, reply, err);
    if (!read_bench(request, catalog, replay, err)) return false;
    if (!request->json) {
        add_replay(&reply->body, replay, request_flag(request, "all"));
        return true;
    }
    JsonWriter json = reply_open_json(reply);
    put_replay(&json, replay);
    reply_close_json(&json);
    return true;
}

static bool replay_catalog(const Request *request, const Catalog *catalog, Str warning, Reply *reply, Error *err) {
    Replay replay = {.arena = request->arena, .tape_run = request_text(request, "run"), .warning = warning};
    replay.field =
        (Field){.limit = request_flag(request, "all") ? SIZE_MAX : TURNS_KEPT, .only = request_text(request, "id")};
    if (saves_many(request)) replay.field = (Field){.limit = SIZE_MAX};
    bool ok = answer(request, catalog, &replay, reply, err);
    field_free(&replay.field);
    return ok;
}

/* A server hands on its own suite and host, which are there for the bench. */
static bool check_flags(const Request *request, Error *err) {
    bool saves = request_flag(request, "save");
    bool takes_used = request_flag(request, "used");
    if (!saves && saves_many(request)) return error_set(err, ERROR_USAGE, "--used, or more than one ID, needs --save");
    if (saves && !takes_used && !request_has(request, "id"))
        return error_set(err, ERROR_USAGE, "--save needs the ID of an ask, or --used");
    if (takes_used && (request_has(request, "id") || request_has(request, "expect")))
        return error_set(err, ERROR_USAGE, "--used chooses the asks and what they expect: give no ID or --expect");
    if (!saves && request_has(request, "expect")) return error_set(err, ERROR_USAGE, "--expect needs --save");
    if (request->roots) return true;
    if (!saves && request_has(request, "asks")) return error_set(err, ERROR_USAGE, "--asks needs --save");
    if (request_flag(request, "everywhere") && request_has(request, "transcripts"))
        return error_set(err, ERROR_USAGE, "give --everywhere or --transcripts, not both");
    Str host = request_text(request, "host");
    return !request_has(request, "host") || field_find_host(host) ||
           error_set(err, ERROR_USAGE, "only the transcripts of %s can be read (got '%.*s')",
                     field_host_names(request->arena, " and ").data, STR_ARG(host));
}

/* What agents did can be told with a catalog that is missing or broken, only not set beside it. */
static bool run_replay(const Request *request, Reply *reply, Error *err) {
    Catalog catalog;
    Catalog located;
    bool saves = request_flag(request, "save");
    if (!check_flags(request, err) || !locate_catalog(request, &located, err)) return false;
    if (located.package && request_flag(request, "no_tape")) {
        if (saves) return error_set(err, ERROR_USAGE, "--save cannot put a transcript's ask to a ghost package");
        /* No transcript names a package's nodes, so beside one they would all seem unused. */
        return replay_catalog(request, &(Catalog){0}, S(""), reply, err);
    }
    if (!open_catalog(request, &catalog, err)) {
        bool has_none = err->kind == ERROR_NOT_FOUND && !request_has(request, "also");
        Str warning = has_none ? S("") : str_format(request->arena, "the catalog is left out: %s", err->message);
        return !saves && err->kind != ERROR_USAGE && replay_catalog(request, &located, warning, reply, err);
    }
    bool ok = replay_catalog(request, &catalog, S(""), reply, err);
    catalog_close(&catalog);
    return ok;
}

const Operation OPERATION_REPLAY = {
    .name = "replay",
    .summary = "Show what real agents were asked, were shown and used",
    .details =
        "Reads this project's Claude Code and Codex transcripts, or a ghost package's .events tape. Shows what is "
        "never used, and each item's rate in the field beside its rate on the bench. Nothing leaves this machine.",
    .examples = "winnow replay\n"
                "winnow replay 7fa04f20-3\n"
                "winnow replay 7fa04f20-3 --save --expect changelog\n"
                "winnow replay --save --used",
    .params =
        (const Param[]){
            {"id", PARAM_TEXT, PARAM_POSITIONAL, "ID", "Show this ask whole, with its menu", NULL, NULL},
            {"more", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REPEATED | PARAM_LOCAL, "MORE", "Further IDs to save", NULL,
             NULL},
            {"save", PARAM_FLAG, PARAM_LOCAL, NULL, "Add those asks to the suite", NULL, NULL},
            {"used", PARAM_FLAG, PARAM_LOCAL, NULL, "Save every ask in which an item of the catalog was used", NULL,
             NULL},
            {"expect", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "IDS",
             "What it should pick, or none (default: what was used)", NULL, NULL},
            PARAM_ASKS,
            PARAM_TRANSCRIPTS,
            {"everywhere", PARAM_FLAG, PARAM_LOCAL, NULL, "Read the sessions of every project", NULL, NULL},
            {"no_tape", PARAM_FLAG, 0, NULL, "Read this project's transcripts, though it has a ghost package", NULL,
             NULL},
            {"host", PARAM_TEXT, 0, "NAME", "Read only this host's transcripts", NULL, NULL},
            {"bench", PARAM_TEXT, 0, "RUN", "The run to set beside them (default: this catalog's last)", NULL, NULL},
            {"run", PARAM_TEXT, 0, "ID", "Keep only this run id of a tape", NULL, NULL},
            PARAMS_SOURCES,
            PARAM_ALL,
            {0}},
    .run = run_replay,
};
