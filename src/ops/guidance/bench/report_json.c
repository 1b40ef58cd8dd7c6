#include <math.h>

#include "guidance/bench/runs/run_format.h"
#include "ops/guidance/bench/report.h"
#include "ops/guidance/members.h"
#include "ops/guidance/phrases.h"

enum { CONFUSIONS_MAX = 200 };

static void put_scores(JsonWriter *json, const Scores *scores, Score first, Score end) {
    for (Score score = first; score < end; score++) {
        if (!isnan(scores->of[score])) json_put_real(json, score_key(score), scores->of[score]);
    }
}

static void put_ids(JsonWriter *json, const char *key, const Run *run, const Picks *picks) {
    json_open_array(json, key);
    for (size_t i = 0; i < picks->count; i++) json_put_str(json, NULL, run->catalog->items.items[picks->items[i]].id);
    json_close_array(json);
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
        if (trial_is_scored(trial->status)) put_ids(json, NULL, run, &trial->picks);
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
        if (trial->is_ranked) put_ids(json, "ranking", run, &trial->ranking);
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
    json_put_str(json, "model", run->setup.selector);
    put_trials(json, run, result);
    if (ask->expected.count) {
        json_put_strs(json, "expected", &ask->expected);
    } else {
        json_put_null(json, "expected");
    }
    json_put_strs(json, "poison", &ask->poison);
    if (ask->expects_none) json_put_bool(json, "expectsNone", true);
    if (ask->is_held_out) json_put_bool(json, "holdout", true);
    /* `scores` holds just what context-control's clients know. */
    json_open_object(json, "scores");
    put_scores(json, &run->scores[index], 0, CLASSIC_SCORES);
    json_close_object(json);
    put_scores(json, &run->scores[index], CLASSIC_SCORES, SCORES);
    if (result->trials[0].is_ranked) put_ids(json, "ranking", run, &result->trials[0].ranking);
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
    put_setup(json, run);
    put_scores(json, &means, 0, SCORES);
    json_open_object(json, "intervals");
    for (Score score = 0; score < SCORES; score++) {
        Estimate estimate = run_estimate(run, score);
        put_estimate(json, score_key(score), &estimate);
    }
    json_close_object(json);
    if (run->resumed) json_put_size(json, "resumed", run->resumed);
    put_counts(json, run->counts);
    put_tally(&scratch, json, "unknownIds", "id", &run->unknown_ids);
    put_tally(&scratch, json, "errors", "message", &run->errors);
    run_format_usage(json, &run->usage);
    if (run->stopped.len) json_put_str(json, "stopped", run->stopped);
    json_close_object(json);
    arena_free(&scratch);
}

void put_run(JsonWriter *json, const Run *run, size_t *sent) {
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

static void put_items(JsonWriter *json, const Run *run, const Analysis *analysis) {
    json_open_array(json, "items");
    for (size_t i = 0; i < analysis->items.count; i++) {
        const ItemScore *score = &analysis->items.items[i];
        const Item *item = &run->catalog->items.items[score->item];
        json_open_object(json, NULL);
        json_put_str(json, "id", item->id);
        json_put_str(json, "for", item->description);
        json_put_c(json, "fit", fit_name(item->fit));
        if (item->why.len) json_put_str(json, "why", item->why);
        if (item->fit == FIT_SHORTENED) json_put_str(json, "shown", item->shown);
        json_put_bool(json, "tested", score->recall.count > 0);
        put_estimate(json, "recall", &score->recall);
        put_estimate(json, "precision", &score->precision);
        json_put_real(json, "missed", score->missed);
        json_put_real(json, "wrong", score->wrong);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_item_id(JsonWriter *json, const char *key, const Run *run, size_t item) {
    if (item == NO_ITEM) json_put_null(json, key);
    if (item != NO_ITEM) json_put_str(json, key, run->catalog->items.items[item].id);
}

static void put_confusions(JsonWriter *json, const Run *run, const Analysis *analysis) {
    json_open_array(json, "confusions");
    for (size_t i = 0; i < MIN(analysis->confusions.count, CONFUSIONS_MAX); i++) {
        const Confusion *confusion = &analysis->confusions.items[i];
        json_open_object(json, NULL);
        put_item_id(json, "expected", run, confusion->expected);
        put_item_id(json, "picked", run, confusion->picked);
        json_put_real(json, "weight", confusion->weight);
        json_open_array(json, "asks");
        for (size_t k = 0; k < confusion->asks.count; k++) json_put_size(json, NULL, confusion->asks.items[k]);
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_order(JsonWriter *json, const OrderEffect *order) {
    json_open_object(json, "order");
    json_open_array(json, "thirds");
    for (size_t part = 0; part < MENU_PARTS; part++) {
        json_open_object(json, NULL);
        put_estimate(json, "recall", &order->recall[part]);
        json_put_real(json, "picks", order->picks[part]);
        json_close_object(json);
    }
    json_close_array(json);
    put_difference(json, "firstOverLast", &order->first_over_last);
    json_put_bool(json, "matters", difference_is_clear(&order->first_over_last));
    json_close_object(json);
}

void report_add_json(Buf *out, const Report *report) {
    const Run *run = report->run;
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", !report->failure.len);
    if (report->failure.len) json_put_str(&json, "error", report->failure);
    put_run(&json, run, NULL);
    put_items(&json, run, &report->analysis);
    put_confusions(&json, run, &report->analysis);
    json_put_size(&json, "silentAsks", report->analysis.silent_asks);
    if (run->setup.is_shuffled) put_order(&json, &report->analysis.order);
    if (report->estimate) json_put_size(&json, "estimatedTokens", report->estimate);
    if (report->comparison) {
        json_open_object(&json, "comparison");
        put_comparison(run->arena, &json, report->comparison);
        json_close_object(&json);
    }
    put_gate(&json, &report->gate);
    Str caveat = run_caveat(run->arena, run);
    if (caveat.len) json_put_str(&json, "caveat", caveat);
    if (report->warning.len) json_put_str(&json, "warning", report->warning);
    put_problems(&json, run->catalog);
    reply_close_json(&json);
}
