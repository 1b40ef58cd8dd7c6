#include "guidance/bench/runs/run_format.h"

#define FORMAT "winnow-run"

enum { VERSION = 1 };

static void put_item(JsonWriter *json, const Item *item) {
    json_open_object(json, NULL);
    json_put_str(json, "id", item->id);
    json_put_str(json, "label", item->label);
    json_put_str(json, "description", item->description);
    if (!str_equal(item->shown, item->description)) json_put_str(json, "shown", item->shown);
    json_put_c(json, "fit", fit_name(item->fit));
    if (item->why.len) json_put_str(json, "why", item->why);
    if (item->is_reworded) json_put_bool(json, "reworded", true);
    json_close_object(json);
}

Str run_format_header(const Run *run) {
    const RunSetup *setup = &run->setup;
    Buf out = {0};
    JsonWriter json = {.out = &out};
    json_open_object(&json, NULL);
    json_put_c(&json, "format", FORMAT);
    json_put_int(&json, "version", VERSION);
    json_put_size(&json, "id", run->id);
    json_put_str(&json, "name", run->name);
    json_put_str(&json, "created", run->created);
    json_put_str(&json, "package", run->catalog->path);
    json_put_str(&json, "selector", setup->selector);
    json_put_str(&json, "model", setup->model);
    json_put_str(&json, "endpoint", setup->endpoint);
    json_put_str(&json, "host", setup->host);
    json_put_str(&json, "reader", setup->reader);
    json_put_size(&json, "trials", run->trial_count);
    if (setup->is_shuffled) json_put_int(&json, "seed", setup->seed);
    json_put_c(&json, "system", SELECTOR_SYSTEM_PROMPT);
    json_put_str(&json, "menu", setup->menu);
    json_open_array(&json, "items");
    for (size_t i = 0; i < run->catalog->items.count; i++) put_item(&json, &run->catalog->items.items[i]);
    json_close_array(&json);
    json_open_array(&json, "asks");
    for (size_t i = 0; i < run->ask_count; i++) {
        json_open_object(&json, NULL);
        ask_put_json(&json, run->results[i].ask);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    buf_add_char(&out, '\n');
    return buf_finish(&out, run->arena);
}

void run_format_usage(JsonWriter *json, const Usage *usage) {
    json_open_object(json, "usage");
    json_put_size(json, "promptTokens", usage->prompt);
    json_put_size(json, "completionTokens", usage->completion);
    json_put_size(json, "cachedTokens", usage->cached);
    json_put_size(json, "reasoningTokens", usage->reasoning);
    json_close_object(json);
}

void run_format_trial(Buf *out, size_t ask, size_t trial, const Answer *answer) {
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_size(&json, "ask", ask);
    json_put_size(&json, "trial", trial);
    json_put_c(&json, "status", trial_status_name(answer->status));
    json_put_strs(&json, "ids", &answer->ids);
    if (answer->is_ranked) json_put_strs(&json, "ranking", &answer->ranking);
    if (answer->text.len) json_put_str(&json, "text", answer->text);
    if (answer->error.len) json_put_str(&json, "error", answer->error);
    if (answer->hopeless) json_put_bool(&json, "retry", true);
    if (answer->attempts) json_put_size(&json, "attempts", answer->attempts);
    if (answer->usage.prompt || answer->usage.completion) run_format_usage(&json, &answer->usage);
    json_close_object(&json);
    buf_add_char(out, '\n');
}

static StrList texts_of(Arena *arena, const Json *object, const char *key) {
    StrList texts = {0};
    JSON_EACH (text, json_array(json_get(object, key))) vec_push(arena, &texts, json_text(arena, text));
    return texts;
}

static bool read_answer(Arena *arena, const Run *run, const Json *line, Answer *answer) {
    const Json *usage = json_get(line, "usage");
    *answer = (Answer){.ids = texts_of(arena, line, "ids"),
                       .is_ranked = json_get(line, "ranking"),
                       .ranking = texts_of(arena, line, "ranking"),
                       .text = json_get_text(arena, line, "text"),
                       .error = json_get_text(arena, line, "error"),
                       .hopeless = json_is(json_get(line, "retry"), JSON_TRUE),
                       .attempts = json_get_size(line, "attempts", 0),
                       .usage = {json_get_size(usage, "promptTokens", 0), json_get_size(usage, "completionTokens", 0),
                                 json_get_size(usage, "cachedTokens", 0), json_get_size(usage, "reasoningTokens", 0)}};
    for (size_t i = 0; i < answer->ranking.count; i++) {
        if (!catalog_find(run->catalog, answer->ranking.items[i])) return false;
    }
    Str status = json_get_text(arena, line, "status");
    while (answer->status < TRIAL_STATUSES && !str_is(status, trial_status_name(answer->status))) answer->status++;
    return answer->status < TRIAL_STATUSES;
}

/* A failure that was paid for is the model's own result, unless it came of a setting that may since have been mended.
 */
static bool deserves_retry(const Answer *answer) {
    return answer->status == TRIAL_FAILED && (!answer->usage.prompt || answer->hopeless);
}

/* A trial that was tried again has several lines. The last one stands, and every one's tokens count. */
bool run_format_read_trials(Str name, Str text, bool to_retry, Run *run, Error *err) {
    Arena scratch = {0};
    Answer **answers = ARENA_NEW(&scratch, Answer *, run->ask_count * run->trial_count);
    bool ok = true;
    Str line;
    str_next_line(&text, &line);
    for (size_t number = 2; ok && str_next_line(&text, &line); number++) {
        const Json *object;
        bool is_json = json_parse(&scratch, name, line, &object, err);
        if (!str_trim(line).len || (is_json ? json_get(object, "finished") != NULL : !text.len)) continue;
        Answer *answer = ARENA_NEW(&scratch, Answer, 1);
        size_t ask = is_json ? json_get_size(object, "ask", SIZE_MAX) : SIZE_MAX;
        size_t trial = is_json ? json_get_size(object, "trial", SIZE_MAX) : SIZE_MAX;
        if (ask >= run->ask_count || trial >= run->trial_count || !read_answer(&scratch, run, object, answer)) {
            ok = error_set(err, ERROR_DAMAGED, "%.*s:%zu: this is not a trial of the run", STR_ARG(name), number);
            continue;
        }
        Answer **slot = &answers[ask * run->trial_count + trial];
        if (*slot) run_record(run, ask, trial, &(Answer){.status = TRIAL_SKIPPED, .usage = (*slot)->usage});
        *slot = answer;
    }
    for (size_t i = 0; ok && i < run->ask_count * run->trial_count; i++) {
        const Answer *answer = answers[i];
        if (!answer) continue;
        const Answer only_cost = {.status = TRIAL_SKIPPED, .usage = answer->usage};
        bool is_left = to_retry && deserves_retry(answer);
        run_record(run, i / run->trial_count, i % run->trial_count, is_left ? &only_cost : answer);
    }
    arena_free(&scratch);
    return ok;
}

static const Catalog *read_catalog(Arena *arena, const Json *header) {
    Catalog *catalog = ARENA_NEW(arena, Catalog, 1);
    catalog->path = json_get_text(arena, header, "package");
    JSON_EACH (object, json_array(json_get(header, "items"))) {
        Item item = {.id = json_get_text(arena, object, "id"),
                     .label = json_get_text(arena, object, "label"),
                     .description = json_get_text(arena, object, "description"),
                     .shown = json_get_text(arena, object, json_get(object, "shown") ? "shown" : "description"),
                     .why = json_get_text(arena, object, "why"),
                     .is_reworded = json_is(json_get(object, "reworded"), JSON_TRUE)};
        while (item.fit < FIT_UNLISTED && !str_is(json_get_text(arena, object, "fit"), fit_name(item.fit))) item.fit++;
        vec_push(arena, &catalog->items, item);
    }
    catalog_index(arena, catalog);
    return catalog;
}

static bool read_header(Arena *arena, Str name, Str text, const Json **header, Error *err) {
    Str line = str_slice(text, 0, str_find_char(text, '\n'));
    if (!json_parse(arena, name, line, header, err) || !str_is(json_get_text(arena, *header, "format"), FORMAT)) {
        return error_set(err, ERROR_INPUT, "%.*s is not a stored run: 'winnow bench --save FILE' writes one",
                         STR_ARG(name));
    }
    size_t version = json_get_size(*header, "version", SIZE_MAX);
    return version <= VERSION ||
           error_set(err, ERROR_INPUT, "%.*s is a run in version %.*s of the format, and this winnow reads up to %d",
                     STR_ARG(name), STR_ARG(json_source(json_get(*header, "version"))), VERSION);
}

bool run_format_read(Arena *arena, Str name, Str text, Run *out, Error *err) {
    const Json *header;
    if (!read_header(arena, name, text, &header, err)) return false;
    const Catalog *catalog = read_catalog(arena, header);
    AskList asks = {0};
    JSON_EACH (object, json_array(json_get(header, "asks"))) {
        Ask ask = {0};
        if (!ask_from_json(arena, object, catalog, &ask, err)) {
            return error_set(err, ERROR_DAMAGED, "%.*s:1: ask %zu: %s", STR_ARG(name), asks.count + 1, err->message);
        }
        vec_push(arena, &asks, ask);
    }
    size_t trials = json_get_size(header, "trials", 0);
    if (!trials || trials > RUN_TRIALS_MAX || asks.count * (catalog->items.count + trials) > RUN_CELLS_MAX) {
        return error_set(err, ERROR_DAMAGED, "%.*s:1: no run has that many trials", STR_ARG(name));
    }
    RunSetup setup = {.selector = json_get_text(arena, header, "selector"),
                      .model = json_get_text(arena, header, "model"),
                      .endpoint = json_get_text(arena, header, "endpoint"),
                      .host = json_get_text(arena, header, "host"),
                      .reader = json_get_text(arena, header, "reader"),
                      .menu = json_get_text(arena, header, "menu")};
    setup.is_shuffled = json_integer(json_get(header, "seed"), &setup.seed);
    *out = run_new(arena, catalog, &asks, &setup, trials);
    out->id = json_get_size(header, "id", 0);
    out->name = json_get_text(arena, header, "name");
    out->created = json_get_text(arena, header, "created");
    return run_format_read_trials(name, text, false, out, err);
}
