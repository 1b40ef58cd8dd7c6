/* The members that several JSON replies have. Each function writes into an open object. */
#ifndef OPS_GUIDANCE_MEMBERS_H
#define OPS_GUIDANCE_MEMBERS_H

#include "guidance/bench/gate.h"

/* `value`, `low`, `high` and `asks` under `key`, or nothing without evidence. A difference also has `p` beside it. */
void put_estimate(JsonWriter *json, const char *key, const Estimate *estimate);
void put_difference(JsonWriter *json, const char *key, const Difference *difference);
/* A list of {NAME, count}, the largest first. */
void put_tally(Arena *arena, JsonWriter *json, const char *key, const char *name, const Map *tally);
/* `problems`. */
void put_problems(JsonWriter *json, const Catalog *catalog);
/* How a run was made: `run`, `model`, `asks`, `trials` and the like. */
void put_setup(JsonWriter *json, const Run *run);
/* `gate`, if one was asked for. */
void put_gate(JsonWriter *json, const Gate *gate);

#endif
