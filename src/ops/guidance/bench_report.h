/* A run as a reply: bench_json.c writes the JSON, and bench_text.c the text. */
#ifndef OPS_GUIDANCE_BENCH_REPORT_H
#define OPS_GUIDANCE_BENCH_REPORT_H

#include "base/json_writer.h"
#include "guidance/run.h"

/* Writes `results`, `coverage` and `summary` into an open object. With `sent`, which holds a version for each ask, only
 * the results that have changed since are written, and `sent` is brought up to date. */
void bench_put_run(JsonWriter *json, const Run *run, size_t *sent);

/* Unless `whole`, a large heatmap is cut to its weakest asks. */
void bench_add_report(Arena *arena, Buf *out, const Run *run, bool whole);

#endif
