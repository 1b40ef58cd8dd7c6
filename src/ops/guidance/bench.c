/* The bench screen: the suite, the selectors, and a run. */
#include "guidance/trials.h"
#include "ops/guidance/bench_report.h"
#include "ops/guidance/shared.h"

enum { TRIALS_MAX = 50, MS_PER_SECOND = 1000, CELLS_MAX = 50000000 };

typedef struct {
    const Request *request;
    size_t *sent; /* the version of each result that the caller has */
    size_t skipped_when_sent;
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

static StrList given_ids(const Request *request, const char *name) {
    const StrList *values = request_list(request, name);
    StrList ids = {0};
    for (size_t i = 0; i < values->count; i++) ask_add_ids(request->arena, values->items[i], &ids);
    return ids;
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
        ask = (Ask){1,  S(""), request_text(request, "ask"), given_ids(request, "expect"), given_ids(request, "poison"),
                    {0}};
        if (!ask_check(arena, &ask, catalog, err)) return false;
    } else {
        Str path = request_text(request, "asks");
        if (!path.len) return error_set(err, ERROR_USAGE, "give an ask, or a suite with --asks FILE");
        return asks_read(arena, path, catalog, asks, err) &&
               (asks->count || error_set(err, ERROR_INPUT,
                                         "%.*s has no asks: each starts with a line like "
                                         "'## Ask 1 — a title'",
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
    bench_put_run(&json, run, watch->sent);
    reply_close_json(&json);
    caller->send_update(caller->context, buf_str(&line));
    buf_free(&line);
    watch->skipped_when_sent = run->counts[TRIAL_SKIPPED];
}

static bool watch_run(void *context, const Run *run) {
    Watch *watch = context;
    const Caller *caller = watch->request->caller;
    size_t total = run->ask_count * run->trial_count;
    progress_report(watch->request->progress, "trials", total - run->counts[TRIAL_SKIPPED], total);
    if (!caller) return true;
    if (caller->send_update && watch->skipped_when_sent != run->counts[TRIAL_SKIPPED]) send_update(watch, run);
    return !caller->has_cancelled(caller->context);
}

/* Some failed trials are part of a result. A run that was cut short, or has nothing to score, is an error too. */
static Str failure_of(Arena *arena, const Run *run) {
    size_t total = run->ask_count * run->trial_count;
    if (run->stopped.len) {
        return str_format(arena, "the run stopped after %zu of %zu trials: %.*s", total - run->counts[TRIAL_SKIPPED],
                          total, STR_ARG(run->stopped));
    }
    if (trials_scored(run->counts) || !run->errors.entries.count) return S("");
    return str_format(arena, "no trial could be scored: %.*s", STR_ARG(tally_sorted(arena, &run->errors)[0].key));
}

static void write_reply(const Request *request, const Run *run, Reply *reply) {
    reply->failure = failure_of(request->arena, run);
    reply->failed = reply->failure.len > 0;
    if (!request->json) {
        bench_add_report(request->arena, &reply->body, run, request_flag(request, "all"));
        return;
    }
    JsonWriter json = {.out = &reply->body};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", !reply->failed);
    if (reply->failed) json_put_str(&json, "error", reply->failure);
    bench_put_run(&json, run, NULL);
    put_problems(&json, run->catalog);
    reply_close_json(&json);
}

/* An unreadable .env, such as an encrypted one, stops only a run that might depend on it. */
static bool open_selector(const Request *request, const Catalog *catalog, Selector *selector, Error *err) {
    Settings *settings = ARENA_NEW(request->arena, Settings, 1);
    SelectorOptions options = {settings, (int64_t)(request_number(request, "timeout") * MS_PER_SECOND),
                               (size_t)request_integer(request, "retries")};
    Error unread;
    bool complete = settings_load(request->arena, settings, &unread);
    if (!complete && !request_has(request, "model")) {
        return error_set(err, ERROR_INPUT, "%s; mend it, or name a selector with --model", unread.message);
    }
    if (selector_open(request->arena, request_text(request, "model"), catalog, &options, selector, err)) return true;
    return complete ? false : error_set(err, err->kind, "%s (%s)", err->message, unread.message);
}

static bool bench_catalog(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Arena *arena = request->arena;
    AskList asks = {0};
    Selector selector;
    size_t trials = (size_t)request_integer(request, "trials");
    if (!gather_asks(request, catalog, &asks, err)) return false;
    if (asks.count * (catalog->items.count + trials) > CELLS_MAX) {
        return error_set(err, ERROR_LIMIT, "%zu asks by %zu nodes is too much for one run: split the suite", asks.count,
                         catalog->items.count);
    }
    if (!open_selector(request, catalog, &selector, err)) return false;
    Run run = run_new(arena, catalog, &asks, &selector, trials);
    Watch watch = {request, ARENA_NEW(arena, size_t, asks.count), SIZE_MAX};
    trials_run(&run, (size_t)request_integer(request, "concurrency"), watch_run, &watch);
    selector_close(&selector);
    write_reply(request, &run, reply);
    return true;
}

static bool run_bench(const Request *request, Reply *reply, Error *err) {
    int64_t trials = request_integer(request, "trials");
    if (trials < 1 || trials > TRIALS_MAX) {
        return error_set(err, ERROR_USAGE, "trials must be an integer from 1 to %d", TRIALS_MAX);
    }
    return check_model_limits(request, err) && with_catalog(request, bench_catalog, reply, err);
}

static bool list_asks(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Str path = request_text(request, "asks");
    AskList asks = {0};
    bool found = path.len && asks_read(request->arena, path, catalog, &asks, err);
    if (path.len && !found && err->kind != ERROR_NOT_FOUND) return false;
    JsonWriter json = reply_open_json(reply);
    if (path.len) json_put_str(&json, "file", path);
    if (path.len) json_put_bool(&json, "found", found);
    json_open_array(&json, "asks");
    for (size_t i = 0; i < asks.count; i++) {
        json_open_object(&json, NULL);
        json_put_int(&json, "n", asks.items[i].number);
        json_put_str(&json, "title", asks.items[i].title);
        json_put_str(&json, "ask", asks.items[i].text);
        json_put_strs(&json, "expected", &asks.items[i].expected);
        json_put_strs(&json, "poison", &asks.items[i].poison);
        json_put_strs(&json, "discount", &asks.items[i].discount);
        json_close_object(&json);
    }
    json_close_array(&json);
    reply_close_json(&json);
    return true;
}

static bool run_asks(const Request *request, Reply *reply, Error *err) {
    return with_catalog(request, list_asks, reply, err);
}

static bool run_models(const Request *request, Reply *reply, Error *err) {
    Settings settings;
    bool complete = settings_load(request->arena, &settings, err);
    StrList names = selector_names(request->arena, &settings);
    JsonWriter json = reply_open_json(reply);
    json_put_strs(&json, "models", &names);
    if (!complete) json_put_c(&json, "warning", err->message);
    reply_close_json(&json);
    return true;
}

static const Param BENCH_PARAMS[] = {
    {"ask", PARAM_TEXT, PARAM_POSITIONAL | PARAM_PHRASE, "ASK",
     "One ask to try instead of a suite; - reads standard input", NULL, NULL},
    PARAM_PACKAGE,
    PARAM_ASKS,
    {"model", PARAM_TEXT, 0, "NAME",
     "The selector: fake-lexical, or openai-compatible (the default once it is configured)", NULL, NULL},
    {"trials", PARAM_INTEGER, 0, "N", "Trials of each ask, 1 to 50", "5", NULL},
    {"expect", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "IDS", "Nodes that ASK should pick", NULL, NULL},
    {"poison", PARAM_TEXT, PARAM_REPEATED | PARAM_LOCAL, "IDS", "Nodes that ASK must not pick", NULL, NULL},
    {"all", PARAM_FLAG, 0, NULL, "Print every ask and node, however many", NULL, NULL},
    PARAM_GHOST,
    PARAM_CONCURRENCY,
    PARAM_TIMEOUT,
    PARAM_RETRIES,
    {0},
};

const Operation OPERATION_BENCH = {
    .name = "bench",
    .summary = "Measure whether the right guidance gets picked",
    .details =
        "Shows a selector the menu for each ask, several times, and scores the ids that it picks. Nothing is "
        "generated. Ctrl-C stops the run and prints what it has.\n\n"
        "openai-compatible reads CONTEXT_CONTROL_BASE_URL, CONTEXT_CONTROL_API_KEY and CONTEXT_CONTROL_MODEL from "
        "the environment, then .env, then .env.local.",
    .examples = "winnow bench --asks asks.md --trials 8\n"
                "winnow bench \"Add a dark theme\" --expect foundation.color",
    .params = BENCH_PARAMS,
    .run = run_bench,
    .cancellable = true,
};

const Operation OPERATION_ASKS = {
    .name = "asks",
    .summary = "The suite of asks, checked against the menu",
    .params = (const Param[]){PARAM_PACKAGE, PARAM_ASKS, PARAM_GHOST, {0}},
    .run = run_asks,
};

const Operation OPERATION_MODELS = {
    .name = "models",
    .summary = "The selectors that can run, the default first",
    .params = (const Param[]){{0}},
    .run = run_models,
};
