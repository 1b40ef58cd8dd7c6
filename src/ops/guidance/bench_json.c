#include <math.h>

#include "ops/guidance/bench_report.h"
#include "ops/guidance/shared.h"

static const char *const SCORE_KEYS[SCORES] = {"consistency", "precision", "recall", "poisonRate"};

static void put_scores(JsonWriter *json, const Scores *scores) {
    for (size_t i = 0; i < SCORES; i++) {
        if (!isnan(scores->of[i])) json_put_real(json, SCORE_KEYS[i], scores->of[i]);
    }
}

static void put_counts(JsonWriter *json, const size_t *counts) {
    json_open_object(json, "counts");
    for (TrialStatus status = 0; status < TRIAL_STATUSES; status++) {
        json_put_size(json, trial_status_name(status), counts[status]);
    }
    json_close_object(json);
}

/* `trials` holds the choices alone, as context-control's clients expect. `replies` has every trial, in order. */
static void put_trials(JsonWriter *json, const Run *run, const AskResult *result) {
    const Trial *end = result->trials + run->trial_count;
    json_open_array(json, "trials");
    for (const Trial *trial = result->trials; trial < end; trial++) {
        if (!trial_is_scored(trial->status)) continue;
        json_open_array(json, NULL);
        for (size_t i = 0; i < trial->picks.count; i++) {
            json_put_str(json, NULL, run->catalog->items.items[trial->picks.items[i]].id);
        }
        json_close_array(json);
    }
    json_close_array(json);
    json_open_array(json, "unknownIds");
    for (const Trial *trial = result->trials; trial < end; trial++) {
        for (size_t i = 0; i < trial->unknown.count; i++) json_put_str(json, NULL, trial->unknown.items[i]);
    }
    json_close_array(json);
    json_open_array(json, "replies");
    for (const Trial *trial = result->trials; trial < end; trial++) {
        json_open_object(json, NULL);
        json_put_c(json, "status", trial_status_name(trial->status));
        if (trial->text.len) json_put_str(json, "text", trial->text);
        if (trial->error.len) json_put_str(json, "error", trial->error);
        if (trial->attempts) json_put_size(json, "attempts", trial->attempts);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_rates(JsonWriter *json, const Run *run, const AskResult *result) {
    size_t scored = trials_scored(result->counts);
    json_open_object(json, "rates");
    for (size_t i = 0; scored && i < run->catalog->items.count; i++) {
        json_put_key(json, run->catalog->items.items[i].id);
        if (result->picked[i] % scored) {
            json_put_real(json, NULL, (double)result->picked[i] / (double)scored);
        } else {
            json_put_source(json, NULL, result->picked[i] ? S("1") : S("0"));
        }
    }
    json_close_object(json);
}

static void put_result(JsonWriter *json, const Run *run, size_t index) {
    const AskResult *result = &run->results[index];
    const Ask *ask = result->ask;
    json_open_object(json, NULL);
    json_put_size(json, "index", index);
    json_put_int(json, "n", ask->number);
    json_put_str(json, "title", ask->title);
    json_put_str(json, "ask", ask->text);
    json_put_c(json, "model", run->selector->type->name);
    put_trials(json, run, result);
    if (ask->expected.count) {
        json_put_strs(json, "expected", &ask->expected);
    } else {
        json_put_null(json, "expected");
    }
    json_put_strs(json, "poison", &ask->poison);
    json_open_object(json, "scores");
    put_scores(json, &run->scores[index]);
    json_close_object(json);
    put_rates(json, run, result);
    put_counts(json, result->counts);
    json_close_object(json);
}

static void put_coverage(JsonWriter *json, const Run *run) {
    json_open_object(json, "coverage");
    json_put_size(json, "nodes", run->catalog->items.count);
    json_put_size(json, "selectedEver", run_selected_ever(run));
    json_open_array(json, "dead");
    for (size_t i = 0; trials_scored(run->counts) && i < run->catalog->items.count; i++) {
        if (!run->picked[i]) json_put_str(json, NULL, run->catalog->items.items[i].id);
    }
    json_close_array(json);
    json_close_object(json);
}

static void put_summary(JsonWriter *json, const Run *run) {
    Arena scratch = {0};
    Scores means = scores_mean(run->scores, run->ask_count);
    json_open_object(json, "summary");
    json_put_c(json, "model", run->selector->type->name);
    if (run->selector->model.len) json_put_str(json, "modelId", run->selector->model);
    json_put_c(json, "reader", catalog_reader(run->catalog));
    json_put_size(json, "asks", run->ask_count);
    json_put_size(json, "trials", run->trial_count);
    put_scores(json, &means);
    put_counts(json, run->counts);
    put_tally(&scratch, json, "unknownIds", "id", &run->unknown_ids);
    put_tally(&scratch, json, "errors", "message", &run->errors);
    json_open_object(json, "usage");
    json_put_size(json, "promptTokens", run->usage.prompt);
    json_put_size(json, "completionTokens", run->usage.completion);
    json_put_size(json, "cachedTokens", run->usage.cached);
    json_put_size(json, "reasoningTokens", run->usage.reasoning);
    json_close_object(json);
    if (run->stopped.len) json_put_str(json, "stopped", run->stopped);
    json_close_object(json);
    arena_free(&scratch);
}

void bench_put_run(JsonWriter *json, const Run *run, size_t *sent) {
    json_open_array(json, "results");
    for (size_t i = 0; i < run->ask_count; i++) {
        if (sent && sent[i] == run->results[i].version) continue;
        if (sent) sent[i] = run->results[i].version;
        put_result(json, run, i);
    }
    json_close_array(json);
    put_coverage(json, run);
    put_summary(json, run);
}
