/* The lines of a stored run: see run_store.h. */
#ifndef GUIDANCE_RUN_FORMAT_H
#define GUIDANCE_RUN_FORMAT_H

#include "guidance/bench/runs/run.h"

#define RUN_FORMAT_END "{\"finished\":true}\n"

/* The first line, with its line end, in the run's arena. */
Str run_format_header(const Run *run);
void run_format_trial(Buf *out, size_t ask, size_t trial, const Answer *answer);
/* Writes the member `usage`. */
void run_format_usage(JsonWriter *json, const Usage *usage);

/* Makes a run, and its catalog, from a whole file. Both point into `text`. Errors name `name` and the line. */
bool run_format_read(Arena *arena, Str name, Str text, Run *out, Error *err);
/* Records the trials of a whole file in a run that has none. With `to_retry`, failures that are worth sending
 * again add only their tokens. */
bool run_format_read_trials(Str name, Str text, bool to_retry, Run *run, Error *err);

#endif
