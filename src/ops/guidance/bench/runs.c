/* Stored runs: `runs` lists and shows them, and `compare` sets two side by side. */
#include <math.h>

#include "guidance/bench/runs/run_store.h"
#include "guidance/catalog/open.h"
#include "ops/guidance/bench/exports/export.h"
#include "ops/guidance/bench/report.h"
#include "ops/guidance/members.h"
#include "ops/guidance/phrases.h"
#include "ops/guidance/request.h"

enum { RUNS_SHOWN = 30 };

static void put_entry(JsonWriter *json, const Run *run) {
    Estimate match = run_estimate(run, SCORE_MATCH);
    json_open_object(json, NULL);
    put_setup(json, run);
    json_put_str(json, "package", run->catalog->path);
    json_put_bool(json, "finished", !run->counts[TRIAL_SKIPPED]);
    put_estimate(json, "match", &match);
    json_close_object(json);
}

static void add_entry(Document *document, const Run *run) {
    Arena *arena = document->arena;
    Estimate match = run_estimate(run, SCORE_MATCH);
    Run nameless = *run;
    nameless.id = 0;
    Str about = str_format(arena, "%s%s", run->counts[TRIAL_SKIPPED] ? "unfinished: " : "",
                           run_description(arena, &nameless).data);
    document_row(document, (Str[]){document_count(document, run->id), str_copy(arena, run->name),
                                   str_copy(arena, run->created), document_estimate(document, &match), about});
}

/* A client sees the runs of the catalog that is served. One file that cannot be read costs only its own row. */
static bool list_runs(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    Catalog catalog = {0};
    CatalogOptions options = {.path = request_text(request, "package")};
    if ((request->roots || options.path.len) && !catalog_locate(arena, &options, &catalog, err)) return false;
    StoredRuns runs = run_store_list(arena, request->data_dir);
    Document document = {.arena = arena, .whole = true};
    document_section(&document, S("Runs, the newest first"), TONE_PLAIN, "run|name|made|match|of", 0);
    JsonWriter json = request->json ? reply_open_json(reply) : (JsonWriter){0};
    if (request->json) json_open_array(&json, "runs");
    Section *section = vec_last(&document.sections);
    for (size_t i = 0, shown = 0; i < runs.count; i++) {
        if (catalog.path.len && !str_equal(run_store_package_of(arena, runs.items[i].path), catalog.path)) continue;
        if (shown >= RUNS_SHOWN && !request_flag(request, "all")) {
            section->hidden++;
            continue;
        }
        Arena scratch = {0};
        Run run;
        shown++;
        if (!run_store_load(&scratch, runs.items[i].path, &run, err)) {
            document_note(&document, str_copy(arena, str_from(err->message)));
        } else if (request->json) {
            put_entry(&json, &run);
        } else {
            add_entry(&document, &run);
        }
        arena_free(&scratch);
    }
    if (request->json) {
        json_close_array(&json);
        json_put_strs(&json, "unreadable", &section->notes);
        reply_close_json(&json);
        return true;
    }
    if (!section->rows.count)
        document_note(&document, S("There are none yet: 'winnow bench' stores each run that it makes."));
    document_add_text(&reply->body, &document);
    return true;
}

static void write_menu(const Request *request, const Run *run, Reply *reply) {
    if (!request->json) {
        buf_add(&reply->body, run->setup.menu);
        reply->verbatim = true;
        return;
    }
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "menu", run->setup.menu);
    reply_close_json(&json);
}

static bool run_runs(const Request *request, Reply *reply, Error *err) {
    Run run;
    if (!request_has(request, "run")) {
        if (request_has(request, "report")) return error_set(err, ERROR_USAGE, "--report needs a RUN");
        return request_flag(request, "menu") ? error_set(err, ERROR_USAGE, "--menu needs a RUN")
                                             : list_runs(request, reply, err);
    }
    if (request_has(request, "package") && !request->roots)
        return error_set(err, ERROR_USAGE, "give a RUN or --package, not both");
    if (!exports_check(request, err) || !load_run(request, request_text(request, "run"), &run, err)) return false;
    Report report = report_of(request->arena, &run);
    if (!exports_write(request, &report, err)) return false;
    if (request_flag(request, "menu")) {
        write_menu(request, &run, reply);
        return true;
    }
    /* To show a run that failed is no failure. */
    report.warning = report.failure;
    report.failure = S("");
    if (request->json) report_add_json(&reply->body, &report);
    if (!request->json) report_add_text(request->arena, &reply->body, &report, request_flag(request, "all"));
    return true;
}

static bool run_compare(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    Run before;
    Run after;
    if (!exports_check(request, err) || !load_run(request, request_text(request, "before"), &before, err) ||
        !load_run(request, request_text(request, "after"), &after, err)) {
        return false;
    }
    Comparison comparison = comparison_of(arena, &before, &after);
    Report report = report_of(arena, &after);
    report.comparison = &comparison;
    if (request_flag(request, "gate"))
        report.gate = gate_check(arena, &(GateRules){.max_drop = NAN}, &after, &report.analysis, &comparison);
    reply->gate_failed = report.gate.failures > 0;
    if (!exports_write(request, &report, err)) return false;
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        put_comparison(arena, &json, &comparison);
        put_gate(&json, &report.gate);
        reply_close_json(&json);
        return true;
    }
    Document document = {.arena = arena, .whole = request_flag(request, "all")};
    describe_comparison(&document, &comparison);
    describe_gate(&document, &report);
    document_add_text(&reply->body, &document);
    return true;
}

static bool run_export(const Request *request, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    const Export *export;
    Run run;
    if (!export_find(arena, request_text(request, "format"), &export, err) ||
        !load_run(request, request_text(request, "run"), &run, err))
        return false;
    Report report = report_of(arena, &run);
    Buf text = {0};
    export->write(arena, &text, &report);
    JsonWriter json = reply_open_json(reply);
    json_put_str(&json, "file", str_format(arena, "winnow-run-%zu.%s", run.id, export->extension));
    json_put_str(&json, "text", buf_finish(&text, arena));
    reply_close_json(&json);
    return true;
}

const Operation OPERATION_RUNS = {
    .name = "runs",
    .summary = "List the bench's stored runs, or show one again",
    .details =
        "A RUN is a number, a name, 'last', 'previous', or a file from 'bench --save'. Each run is one file under "
        "runs/ in the data directory, and deleting that removes it.",
    .examples = "winnow runs\n"
                "winnow runs last --report bench.html",
    .params =
        (const Param[]){{"run", PARAM_TEXT, PARAM_POSITIONAL, "RUN", "Show this run", NULL, NULL},
                        {"menu", PARAM_FLAG, PARAM_LOCAL, NULL, "Print only the menu that RUN was shown", NULL, NULL},
                        {"package", PARAM_PATH, PARAM_LOCAL, "PATH", "List only the runs of this catalog", NULL, NULL},
                        PARAM_REPORT,
                        PARAM_ALL,
                        {0}},
    .run = run_runs,
};

const Operation OPERATION_COMPARE = {
    .name = "compare",
    .summary = "Tell whether one run did better than another, or only differently",
    .details =
        "Pairs the asks of two runs, such as of two wordings or two models, tests whether their match differs by "
        "more than chance would make it, and names the asks that changed. A run is a number, a name, 'last', "
        "'previous', or a file from 'bench --save'.",
    .examples = "winnow compare\n"
                "winnow compare baseline.jsonl last --gate --report bench.md",
    .params = (const Param[]){{"before", PARAM_TEXT, PARAM_POSITIONAL, "A", "The run before", "previous", NULL},
                              {"after", PARAM_TEXT, PARAM_POSITIONAL, "B", "The run after", "last", NULL},
                              {"gate", PARAM_FLAG, PARAM_LOCAL, NULL, "Exit with 3 if B is clearly worse", NULL, NULL},
                              PARAM_REPORT,
                              PARAM_ALL,
                              {0}},
    .run = run_compare,
};

const Operation OPERATION_EXPORT = {
    .name = "export",
    .summary = "A stored run as the text of a report",
    .params = (const Param[]){{"run", PARAM_TEXT, PARAM_REQUIRED, "RUN", "Its number or name", NULL, NULL},
                              {"format", PARAM_TEXT, 0, "NAME", "json, junit, markdown or html", "html", NULL},
                              {0}},
    .run = run_export,
};
