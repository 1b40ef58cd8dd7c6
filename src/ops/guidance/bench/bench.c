/* `bench`: gathers the asks, carries out or resumes a run, and holds it to the gate. */
#include <math.h>

#include "guidance/bench/trials.h"
#include "guidance/catalog/menu.h"
#include "ops/guidance/bench/exports/export.h"
#include "ops/guidance/bench/report.h"
#include "ops/guidance/document_keys.h"
#include "ops/guidance/members.h"
#include "ops/guidance/phrases.h"
#include "ops/guidance/request.h"
#include "os/fs.h"

enum { NAME_BYTES_MAX = 100 };

/* All that is read and checked before a token is spent. */
typedef struct {
    AskList asks;
    GateRules rules;
    Run baseline;
    Selector selector;
    Str warning; /* or empty */
} Plan;

typedef struct {
    const Request *request;
    size_t *sent; /* the version of each result that the caller has */
    size_t skipped_when_sent;
    const char *stage; /* for the progress bar */
} Watch;

static bool asks_from_document(const Request *request, const Json *list, const Catalog *catalog, AskList *asks,
                               Error *err) {
    JSON_EACH (object, list) {
        Ask ask = {.number = (int64_t)asks->count + 1};
        if (!ask_from_json(request->arena, object, catalog, &ask, err)) {
            return error_set(err, err->kind, "asks[%zu]: %s", asks->count, err->message);
        }
        vec_push(request->arena, asks, ask);
    }
    return true;
}

/* A client's list of asks, else one ask, else the suite. */
static bool gather_asks(const Request *request, const Catalog *catalog, AskList *asks, Error *err) {
    Arena *arena = request->arena;
    const Json *list = json_get(request->document, "asks");
    if (json_is(list, JSON_ARRAY)) return asks_from_document(request, list, catalog, asks, err);
    if (list && !json_is(list, JSON_NULL)) return error_set(err, ERROR_USAGE, "asks must be a list");
    Ask ask = {.number = 1};
    if (json_get(request->document, "ask")) {
        if (!ask_from_json(arena, request->document, catalog, &ask, err)) return false;
    } else if (request_has(request, "ask") || request_has(request, "expect") || request_has(request, "poison")) {
        if (!request_has(request, "ask")) return error_set(err, ERROR_USAGE, "--expect and --poison need an ASK");
        if (request_has(request, "asks") && !request->roots)
            return error_set(err, ERROR_USAGE, "give an ASK or --asks, not both");
        ask.text = request_text(request, "ask");
        ask.expected = given_ids(request, "expect");
        ask.poison = given_ids(request, "poison");
        if (!ask_check(arena, &ask, catalog, err)) return false;
    } else {
        Str path = suite_path(request);
        if (!path.len)
            return error_set(err, ERROR_USAGE,
                             "give an ask, or a suite with --asks FILE; 'winnow asks template' starts one");
        return asks_read(arena, path, catalog, asks, err) &&
               (asks->count || error_set(err, ERROR_INPUT,
                                         "%.*s has no asks: each starts with a line like "
                                         "'## Ask 1 — a title', and has its text in place of any '" ASK_BLANK "'",
                                         STR_ARG(path)));
    }
    vec_push(arena, asks, ask);
    return true;
}

static void send_update(Watch *watch, const Run *run) {
    const Caller *caller = watch->request->caller;
    Buf line = {0};
    JsonWriter json = {.out = &line};
    json_open_object(&json, NULL);
    json_put_bool(&json, "partial", true);
    put_run(&json, run, watch->sent);
    reply_close_json(&json);
    caller->send_update(caller->context, buf_str(&line));
    buf_free(&line);
    watch->skipped_when_sent = run->counts[TRIAL_SKIPPED];
}

static bool watch_run(void *context, const Run *run) {
    Watch *watch = context;
    const Caller *caller = watch->request->caller;
    size_t total = run->ask_count * run->trial_count;
    progress_report(watch->request->progress, watch->stage, total - run->counts[TRIAL_SKIPPED], total);
    if (!caller) return true;
    if (caller->send_update && watch->skipped_when_sent != run->counts[TRIAL_SKIPPED]) send_update(watch, run);
    return !caller->has_cancelled(caller->context);
}

/* An agent runs with the user's account, so only whoever starts a server can offer one, and say which. */
static bool check_agent(const Request *request, Error *err) {
    Str name = chosen_selector(request);
    bool is_offered = str_equal(name, request_text(request, "agent"));
    if (!request->roots && request_has(request, "agent") && !is_offered)
        return error_set(err, ERROR_USAGE, "give --agent or --model, not both");
    if (!selector_host(name)) return true;
    if (request->roots && !is_offered) {
        return error_set(err, ERROR_USAGE, "a client cannot start an agent: start the server with --agent %.*s",
                         STR_ARG(name));
    }
    if (request_flag(request, "shuffle") || request_has(request, "seed"))
        return error_set(err, ERROR_USAGE, "an agent sorts its own menu, so it cannot be shuffled");
    return true;
}

/* An unreadable .env, such as an encrypted one, stops only a run that might depend on it. */
static bool open_selector(const Request *request, const Catalog *catalog, Plan *plan, Error *err) {
    Settings *settings = ARENA_NEW(request->arena, Settings, 1);
    SelectorOptions options = {.settings = settings,
                               .timeout_ms = (int64_t)(request_number(request, "timeout") * MS_PER_SECOND),
                               .retries = (size_t)request_integer(request, "retries"),
                               .only_estimates = request_flag(request, "estimate")};
    Str name = chosen_selector(request);
    Error unread;
    bool complete = settings_load(request->arena, settings, &unread);
    if (!complete && !name.len) {
        return error_set(err, ERROR_INPUT, "%s; mend it, or name a selector with --model", unread.message);
    }
    if (!name.len) plan->warning = selector_explain_default(request->arena, catalog, settings);
    if (selector_open(request->arena, name, catalog, &options, &plan->selector, err)) return true;
    return complete ? false : error_set(err, err->kind, "%s (%s)", err->message, unread.message);
}

static bool read_gate(const Request *request, Plan *plan, Error *err) {
    const char *const names[] = {"min", "max"};
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        const StrList *lists = request_list(request, names[kind]);
        for (size_t i = 0; i < lists->count; i++) {
            if (!gate_add_thresholds(request->arena, lists->items[i], kind > 0, &plan->rules, err)) return false;
        }
    }
    plan->rules.max_drop = request_has(request, "max_drop") ? request_number(request, "max_drop") : NAN;
    if (plan->rules.max_drop < 0 || plan->rules.max_drop > 1)
        return error_set(err, ERROR_USAGE, "--max-drop must be from 0 to 1");
    if (request_has(request, "baseline"))
        return load_run(request, request_text(request, "baseline"), &plan->baseline, err);
    return !request_has(request, "max_drop") || error_set(err, ERROR_USAGE, "--max-drop needs a --baseline");
}

/* A menu that cannot be made fails each trial in its turn, with the cause. */
static Run plan_run(const Request *request, const Catalog *catalog, const Plan *plan) {
    const Selector *selector = &plan->selector;
    RunSetup setup = {.selector = str_from(selector->type->name),
                      .model = selector->model,
                      .endpoint = selector->endpoint,
                      .host = str_from(catalog->style ? catalog->style->name : ""),
                      .reader = str_from(catalog_reader(catalog)),
                      .is_shuffled = request_flag(request, "shuffle") || request_has(request, "seed"),
                      .seed = request_integer(request, "seed")};
    Error ignored;
    if (!catalog_menu(request->arena, catalog, S(RUN_ASK_MARK), NULL, &setup.menu, &ignored))
        setup.menu = S(RUN_ASK_MARK);
    bool one_will_do = selector->type->is_steady && !setup.is_shuffled && !request_has(request, "trials");
    Run run = run_new(request->arena, catalog, &plan->asks, &setup,
                      one_will_do ? 1 : (size_t)request_integer(request, "trials"));
    run.name = request_text(request, "name");
    return run;
}

static Str describe_cost(Arena *arena, const Selector *selector, const Run *run, size_t tokens) {
    Buf text = {0};
    size_t trials = run->counts[TRIAL_SKIPPED];
    buf_format(&text, "%zu trial%s to run", trials, plural(trials));
    if (run->resumed) buf_format(&text, " (%zu done already)", run->resumed);
    if (!tokens) {
        buf_add_c(&text, ": no tokens, as this selector calls no model");
    } else if (selector->steps_max) {
        buf_format(&text, ": about %zu tokens in (o200k_base) if each takes one step, and %zu if each takes all %zu",
                   tokens, tokens * selector->steps_max, selector->steps_max);
    } else {
        buf_format(&text, ": about %zu tokens in (o200k_base), and whatever the model replies", tokens);
    }
    return buf_finish(&text, arena);
}

/* An agent spends the user's own allowance, many times faster than a bare menu does. The page shows the cost itself. */
static bool needs_consent(const Request *request, const Selector *selector) {
    bool has_it = request->roots || request_flag(request, "yes") || request_has(request, "max_tokens");
    return selector->type->host && !has_it;
}

static void write_estimate(const Request *request, const Plan *plan, const Run *run, size_t tokens, Reply *reply) {
    size_t trials = run->counts[TRIAL_SKIPPED];
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        json_put_size(&json, "trials", trials);
        json_put_size(&json, "resumed", run->resumed);
        json_put_size(&json, "estimatedTokens", tokens);
        if (plan->selector.steps_max) json_put_size(&json, "steps", plan->selector.steps_max);
        if (plan->warning.len) json_put_str(&json, "warning", plan->warning);
        json_open_object(&json, "setup");
        put_setup(&json, run);
        json_close_object(&json);
        reply_close_json(&json);
        return;
    }
    add_warning(request->arena, &reply->body, plan->warning);
    buf_format(&reply->body, "%s\n", describe_cost(request->arena, &plan->selector, run, tokens).data);
}

static bool save_copy(const Request *request, const RunFile *file, Error *err) {
    Str bytes;
    return !request_has(request, "save") ||
           (fs_read(request->arena, file->path, LIMIT_JSON_BYTES, &bytes, err) &&
            fs_write_atomic(fs_absolute(request->arena, request_text(request, "save")), bytes, FS_DURABLE, err));
}

static void write_reply(const Request *request, const Plan *plan, Report *report, Reply *reply) {
    Arena *arena = request->arena;
    Comparison comparison;
    Error err;
    if (plan->baseline.catalog) {
        comparison = comparison_of(arena, &plan->baseline, report->run);
        report->comparison = &comparison;
    }
    report->gate = gate_check(arena, &plan->rules, report->run, &report->analysis, report->comparison);
    if (!exports_write(request, report, &err)) report->failure = str_copy(arena, str_from(err.message));
    reply->failure = report->failure;
    reply->failed = report->failure.len > 0;
    reply->gate_failed = report->gate.failures > 0;
    if (request->json) report_add_json(&reply->body, report);
    if (!request->json) report_add_text(arena, &reply->body, report, request_flag(request, "all"));
    report->comparison = NULL;
}

/* A run that cannot be stored is still worth having, unless a copy of it was the point. */
static bool carry_out(const Request *request, const Plan *plan, Run *run, Reply *reply, Error *err) {
    const Selector *selector = &plan->selector;
    Arena *arena = request->arena;
    RunFile file;
    bool only_looks = request_flag(request, "estimate") || needs_consent(request, selector);
    bool is_open =
        !request_flag(request, "fresh") && run_store_resume(request->data_dir, run, only_looks ? NULL : &file);
    size_t estimate = selector->type->is_remote ? trials_estimate(run, selector) : 0;
    if (only_looks && !request_flag(request, "estimate")) {
        return error_set(err, ERROR_USAGE, "%s, on your %s account. Add --yes to start, or --max-tokens N",
                         describe_cost(arena, selector, run, estimate).data, run->catalog->host->title);
    }
    if (only_looks) {
        write_estimate(request, plan, run, estimate, reply);
        return true;
    }
    is_open = is_open || run_store_create(request->data_dir, run, &file, err);
    if (!is_open && request_has(request, "save")) return false;
    Watch watch = {request, ARENA_NEW(arena, size_t, run->ask_count), SIZE_MAX,
                   estimate ? str_format(arena, "trials (about %zu tokens)", estimate).data : "trials"};
    trials_run(run, &(TrialsOptions){selector, (size_t)request_integer(request, "concurrency"),
                                     (size_t)request_integer(request, "max_tokens"), is_open ? &file : NULL, watch_run,
                                     &watch});
    bool is_stored = is_open && run_store_close(&file, run, err);
    if (!is_stored) run->id = 0;
    Report report = report_of(arena, run);
    report.estimate = estimate;
    report.warning = plan->warning;
    if (!is_stored)
        report.warning = str_format(arena, "this run is not stored: %s%s%.*s", err->message,
                                    plan->warning.len ? "; " : "", STR_ARG(plan->warning));
    /* A run that was cut short must not take the place of a good baseline. */
    if (!report.failure.len && request_has(request, "save") && !(is_stored && save_copy(request, &file, err))) {
        report.failure = str_copy(arena, str_from(err->message));
    }
    write_reply(request, plan, &report, reply);
    return true;
}

static bool bench_catalog(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Plan plan = {0};
    if (!gather_asks(request, catalog, &plan.asks, err) || !read_gate(request, &plan, err)) return false;
    if (plan.asks.count * (catalog->items.count + RUN_TRIALS_MAX) > RUN_CELLS_MAX) {
        return error_set(err, ERROR_LIMIT, "%zu ask%s by %zu %s%s is too much for one run: split the suite",
                         plan.asks.count, plural(plan.asks.count), catalog->items.count, catalog_noun(catalog),
                         plural(catalog->items.count));
    }
    if (catalog->program.len && (request_flag(request, "shuffle") || request_has(request, "seed"))) {
        return error_set(err, ERROR_USAGE, "ghost sorts its own menu, so shuffling needs --ghost none");
    }
    if (!open_selector(request, catalog, &plan, err)) return false;
    Run run = plan_run(request, catalog, &plan);
    bool ok = carry_out(request, &plan, &run, reply, err);
    selector_close(&plan.selector);
    return ok;
}

static bool check_name(Str name, Error *err) {
    int64_t number;
    bool is_taken = str_to_int(name, &number) || str_among(name, "last previous");
    return (!is_taken && name.len <= NAME_BYTES_MAX) ||
           error_set(err, ERROR_USAGE, "a run's name must be short, and neither a number nor 'last' or 'previous'");
}

/* `replay --save` adds to the suite, so `--save asks.md` is an easy slip; and a report may end in .md too. */
static bool spares_suite(const Request *request, const char *name, Error *err) {
    const StrList *paths = request_list(request, name);
    Str suite = suite_path(request);
    for (size_t i = 0; suite.len && i < paths->count; i++) {
        if (!str_equal(fs_absolute(request->arena, paths->items[i]), fs_absolute(request->arena, suite))) continue;
        return error_set(err, ERROR_USAGE, "%.*s is the suite, which --%s would replace", STR_ARG(paths->items[i]),
                         name);
    }
    return true;
}

static bool check_outputs(const Request *request, Error *err) {
    if (request_has(request, "save") && !export_check_folder(request->arena, request_text(request, "save"), err))
        return false;
    return exports_check(request, err) && spares_suite(request, "save", err) && spares_suite(request, "report", err);
}

static bool run_bench(const Request *request, Reply *reply, Error *err) {
    int64_t trials = request_integer(request, "trials");
    if (trials < 1 || trials > RUN_TRIALS_MAX) {
        return error_set(err, ERROR_USAGE, "trials must be an integer from 1 to %d", RUN_TRIALS_MAX);
    }
    return check_outputs(request, err) && check_name(request_text(request, "name"), err) &&
           check_model_limits(request, err) && check_agent(request, err) &&
           with_catalog(request, bench_catalog, reply, err);
}

static const Param BENCH_PARAMS[] = {
    {"ask", PARAM_TEXT, PARAM_POSITIONAL | PARAM_PHRASE, "ASK",
     "One ask to try instead of a suite; - reads standard input", NULL, NULL},
    PARAM_ASKS,
    PARAMS_CATALOG,
    PARAM_CAPTURE,
    {"model", PARAM_TEXT, 0, "NAME",
     "The selector: lexical, fake-lexical, claude, codex, or openai-compatible (the default once it is configured)",
     NULL, NULL},
    PARAM_AGENT,
    {"yes", PARAM_FLAG, PARAM_LOCAL, NULL, "Accept what a run with an agent costs", NULL, NULL},
    {"trials", PARAM_INTEGER, 0, "N", "Trials of each ask, 1 to 50; 1 for lexical, which never varies", "5", NULL},
    {"expect", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "IDS", "What ASK should pick, or none", NULL, NULL},
    {"poison", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "IDS", "What ASK must not pick", NULL, NULL},
    PARAM_REWORD,
    {"shuffle", PARAM_FLAG, 0, NULL, "Give each trial another order of the menu, and report the effect", NULL, NULL},
    {"seed", PARAM_INTEGER, 0, "N", "Shuffle with this seed", NULL, NULL},
    {"name", PARAM_TEXT, 0, "NAME", "What to call the stored run", NULL, NULL},
    {"fresh", PARAM_FLAG, 0, NULL, "Start anew, even if the same run was cut short", NULL, NULL},
    {"estimate", PARAM_FLAG, 0, NULL, "Only say how many tokens the run would send", NULL, NULL},
    PARAM_MAX_TOKENS,
    {"min", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "SCORE=N", "Exit with 3 if a score is lower, as in match=0.8",
     NULL, NULL},
    {"max", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "SCORE=N", "Exit with 3 if a score is higher, as in poison=0.1",
     NULL, NULL},
    {"baseline", PARAM_TEXT, 0, "RUN", "Compare with this run or saved file, and exit with 3 if clearly worse", NULL,
     NULL},
    {"max_drop", PARAM_NUMBER, PARAM_LOCAL, "N", "Also exit with 3 if match fell by more than this, clearly or not",
     NULL, NULL},
    {"save", PARAM_PATH, PARAM_LOCAL, "FILE", "Copy the run to a file, to be a baseline", NULL, NULL},
    PARAM_REPORT,
    PARAM_ALL,
    PARAM_CONCURRENCY,
    PARAM_TIMEOUT,
    PARAM_RETRIES,
    {0},
};

const Operation OPERATION_BENCH = {
    .name = "bench",
    .summary = "Measure whether the right skill, rule or tool gets picked",
    .details =
        "Shows a selector the menu for each ask, scores the ids that it picks, and says what was picked in place of "
        "what. Nothing is generated. The run is stored; if it is cut short, the same command resumes it.\n\n"
        "claude and codex start your own installed agent for each trial, in a temporary project, and see which skill "
        "it "
        "loads. They first say what that will cost.\n\n"
        "openai-compatible reads CONTEXT_CONTROL_BASE_URL, CONTEXT_CONTROL_API_KEY and CONTEXT_CONTROL_MODEL from "
        "the environment, then .env, then .env.local.",
    .examples = "winnow bench --asks asks.md --host claude-code\n"
                "winnow bench --asks asks.md --agent claude --estimate\n"
                "winnow bench \"Add a dark theme\" --expect theming\n"
                "winnow bench --asks asks.md --baseline last --reword \"theming=Colours and dark mode\"\n"
                "winnow bench --asks asks.md --min match=0.8 --report bench.xml",
    .params = BENCH_PARAMS,
    .document_keys = BENCH_KEYS,
    .run = run_bench,
    .cancellable = true,
};
