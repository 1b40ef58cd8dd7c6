/* What agents did, as a reply: json.c and text.c, and tape.c for the sessions of a tape. */
#ifndef OPS_GUIDANCE_REPLAY_H
#define OPS_GUIDANCE_REPLAY_H

#include "guidance/bench/analysis.h"
#include "guidance/replay/uptake.h"
#include "ops/operation.h"

typedef struct {
    Arena *arena;
    Field field;
    Tape tape;    /* if the field is one */
    Str tape_run; /* the only run id that was read from it, or empty */
    Str project;  /* whose transcripts were read; empty for any */
    Str warning;  /* why there is no catalog beside the field, or empty */
    Uptake uptake;
    Run run; /* the bench's; there is none unless it has a catalog */
    Analysis analysis;
} Replay;

/* NULL when the bench has no figures for it. */
static inline const ItemScore *replay_bench_score(const Replay *replay, const ItemUptake *row) {
    return row->item && replay->run.catalog ? analysis_item(&replay->analysis, &replay->run, row->item->id) : NULL;
}

/* save.c: adds the turns that the request names to the suite. For many, the field must have kept every turn. */
bool saves_many(const Request *request);
bool save_turns(const Request *request, const Replay *replay, Reply *reply, Error *err);

/* Each writes members into an open object. */
void put_replay(JsonWriter *json, const Replay *replay);
void put_tape(Arena *arena, JsonWriter *json, const Tape *tape);

/* Unless `whole`, only the newest asks and sessions are listed. */
void add_replay(Buf *out, const Replay *replay, bool whole);
void add_tape(Arena *arena, Buf *out, const Tape *tape, bool whole);

#endif
