/* ghost's tape as a reply: replay_tape.c. */
#ifndef OPS_GUIDANCE_REPLAY_H
#define OPS_GUIDANCE_REPLAY_H

#include "base/json_writer.h"
#include "guidance/tape.h"

/* Writes members into an open object. */
void put_tape(Arena *arena, JsonWriter *json, const Tape *tape);
/* Unless `whole`, only the last sessions are listed. */
void add_tape(Arena *arena, Buf *out, const Tape *tape, bool whole);

#endif
