#include "ops/guidance/members.h"

#include "ops/guidance/phrases.h"

void put_estimate(JsonWriter *json, const char *key, const Estimate *estimate) {
    if (!estimate->count) return;
    json_open_object(json, key);
    json_put_real(json, "value", estimate->value);
    json_put_real(json, "low", estimate->low);
    json_put_real(json, "high", estimate->high);
    json_put_size(json, "asks", estimate->count);
    json_close_object(json);
}

void put_difference(JsonWriter *json, const char *key, const Difference *difference) {
    put_estimate(json, key, &difference->change);
    if (difference->change.count) json_put_real(json, "p", difference->p);
}

void put_tally(Arena *arena, JsonWriter *json, const char *key, const char *name, const Map *tally) {
    const MapEntry *sorted = tally_sorted(arena, tally);
    json_open_array(json, key);
    for (size_t i = 0; i < tally->entries.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, name, sorted[i].key);
        json_put_size(json, "count", sorted[i].value);
        json_close_object(json);
    }
    json_close_array(json);
}

void put_problems(JsonWriter *json, const Catalog *catalog) {
    json_open_array(json, "problems");
    for (size_t i = 0; i < catalog->problems.count; i++) {
        const Problem *problem = &catalog->problems.items[i];
        json_open_object(json, NULL);
        if (problem->file.len) json_put_str(json, "file", problem->file);
        if (problem->line) json_put_size(json, "line", problem->line);
        json_put_str(json, "message", problem->message);
        json_put_bool(json, "leftOut", problem->left_out);
        json_close_object(json);
    }
    json_close_array(json);
}

void put_setup(JsonWriter *json, const Run *run) {
    if (run->id) json_put_size(json, "run", run->id);
    if (run->name.len) json_put_str(json, "name", run->name);
    if (run->created.len) json_put_str(json, "created", run->created);
    json_put_str(json, "model", run->setup.selector);
    if (run->setup.model.len) json_put_str(json, "modelId", run->setup.model);
    if (run->setup.host.len) json_put_str(json, "host", run->setup.host);
    json_put_str(json, "reader", run->setup.reader);
    if (run->setup.is_shuffled) json_put_int(json, "seed", run->setup.seed);
    json_put_size(json, "asks", run->ask_count);
    json_put_size(json, "trials", run->trial_count);
    json_open_array(json, "reworded");
    for (size_t i = 0; i < run->catalog->items.count; i++) {
        if (run->catalog->items.items[i].is_reworded) json_put_str(json, NULL, run->catalog->items.items[i].id);
    }
    json_close_array(json);
}

void put_gate(JsonWriter *json, const Gate *gate) {
    if (!gate->checks.count) return;
    json_open_object(json, "gate");
    json_put_bool(json, "passed", !gate->failures);
    json_open_array(json, "checks");
    for (size_t i = 0; i < gate->checks.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "name", gate->checks.items[i].name);
        json_put_bool(json, "passed", gate->checks.items[i].passed);
        json_put_str(json, "found", gate->checks.items[i].found);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}
