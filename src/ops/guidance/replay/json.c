#include "ops/guidance/members.h"
#include "ops/guidance/replay/replay.h"

static void put_row(JsonWriter *json, const Replay *replay, const ItemUptake *row) {
    const ItemScore *bench = replay_bench_score(replay, row);
    json_open_object(json, NULL);
    json_put_str(json, "id", row->counts.name);
    json_put_bool(json, "inCatalog", row->item);
    json_put_size(json, "shown", row->counts.shown);
    json_put_bool(json, "offMenu", row->is_off_menu);
    json_put_size(json, "nameOnly", row->counts.name_only);
    json_put_size(json, "used", row->counts.used);
    json_put_size(json, "manual", row->counts.manual);
    json_put_real(json, "fieldRate", row->rate);
    if (bench) json_put_real(json, "benchRate", bench->rate);
    if (bench) put_estimate(json, "benchRecall", &bench->recall);
    json_close_object(json);
}

static void put_turn(JsonWriter *json, const Replay *replay, const Turn *turn) {
    StrList ids = uptake_ids(replay->arena, &replay->uptake, turn);
    json_open_object(json, NULL);
    json_put_str(json, "id", turn->id);
    json_put_c(json, "source", turn->source);
    json_put_str(json, "time", turn->time);
    json_put_str(json, "ask", turn->ask);
    StrList outsiders = uptake_outsiders(replay->arena, &replay->uptake, turn);
    json_put_strs(json, "outside", &outsiders);
    json_put_size(json, "menuSize", turn->menu_size);
    if (replay->field.only.len) json_put_str(json, "menu", turn->menu);
    json_put_strs(json, "used", &turn->used);
    json_put_strs(json, "manual", &turn->manual);
    json_put_strs(json, "ids", &ids);
    json_close_object(json);
}

void put_replay(JsonWriter *json, const Replay *replay) {
    const Field *field = &replay->field;
    if (field->is_tape) put_tape(replay->arena, json, &replay->tape);
    json_put_c(json, "source", field->is_tape ? "tape" : "transcripts");
    if (replay->warning.len) json_put_str(json, "warning", replay->warning);
    json_open_object(json, "field");
    if (replay->project.len) json_put_str(json, "project", replay->project);
    json_put_size(json, "files", field->files);
    json_put_size(json, "bytes", (size_t)field->bytes);
    json_put_size(json, "sessions", field->sessions);
    json_put_size(json, "asks", field->turn_count);
    if (replay->run.catalog) json_put_size(json, "benchRun", replay->run.id);
    json_open_array(json, "items");
    for (size_t i = 0; i < replay->uptake.items.count; i++) put_row(json, replay, &replay->uptake.items.items[i]);
    json_close_array(json);
    json_open_array(json, "turns");
    for (size_t i = 0; i < field->turns.count; i++) put_turn(json, replay, &field->turns.items[i]);
    json_close_array(json);
    json_open_array(json, "skipped");
    for (size_t i = 0; i < field->skips.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "first", field->skips.items[i].place);
        json_put_str(json, "message", field->skips.items[i].cause);
        json_put_size(json, "count", field->skips.items[i].count);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}
