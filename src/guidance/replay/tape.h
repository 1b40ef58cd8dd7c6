/* ghost's tape, `.events`: what real agents were shown and what they pulled. It is only ever read.
 *
 * Everything lives in the arena. */
#ifndef GUIDANCE_TAPE_H
#define GUIDANCE_TAPE_H

#include "base/hash/map.h"
#include "base/json/json.h"

typedef struct {
    Str requested;
    StrList suggested;
} Miss;

typedef struct {
    const Json *source; /* the whole event, with any keys that winnow does not know */
    bool is_gather;
    Str time;
    Str run;          /* empty when the agent gave no run id */
    Str ask;          /* of a gather */
    size_t menu_size; /* of a gather */
    StrList ids;      /* of a pull */
    VEC(Miss) misses; /* of a pull */
} Event;

/* A gather, and the pulls of the same run up to that run's next gather. */
typedef struct {
    const Event *gather; /* NULL for pulls that came before any */
    VEC(const Event *) pulls;
    Str run;
    bool is_regather; /* its run has gathered before; without run ids, the gather before it had the same ask */
} Session;

typedef struct {
    size_t line;
    Str cause;
} SkippedLine;

typedef struct {
    Str path;
    VEC(Event) events;
    VEC(Session) sessions; /* in the order of their first events */
    VEC(SkippedLine) skipped;
    size_t pull_count;
    size_t regather_count;
    size_t miss_count;
    Map pulled; /* from each id to the number of pulls */
    Map missed;
} Tape;

/* Reads the tape of the package in `folder`, keeping only the run `run` unless that is empty. No file is an empty
 * tape, and a bad line is skipped and noted. */
bool tape_read(Arena *arena, Str folder, Str run, Tape *out, Error *err);

#endif
