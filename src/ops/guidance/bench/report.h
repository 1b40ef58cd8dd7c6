/* A run as a reply: report_json.c writes the JSON, report_text.c and heatmap.c the text, and report.c and
 * compare_report.c the sections that the text shares with the exports. A Report points at its run, and otherwise lives
 * in the arena. */
#ifndef OPS_GUIDANCE_REPORT_H
#define OPS_GUIDANCE_REPORT_H

#include "guidance/bench/gate.h"
#include "ops/guidance/document.h"
#include "ops/operation.h"

typedef struct {
    const Run *run;
    Analysis analysis;
    const Comparison *comparison; /* with a baseline, or NULL */
    Gate gate;
    size_t estimate; /* of the tokens to be sent, as it stood before the run; or 0 */
    Str failure;     /* why the run is no full result, or empty */
    Str warning;     /* what a reader should know of it besides, or empty */
} Report;

/* With no comparison, gate, estimate or warning yet. */
Report report_of(Arena *arena, const Run *run);
/* One line of tokens; empty when none were spent. */
Str report_cost(Arena *arena, const Report *report);

/* Writes `results`, `coverage` and `summary` into an open object. With `sent`, which holds a version for each ask, only
 * the results that have changed since are written, and `sent` is brought up to date. */
void put_run(JsonWriter *json, const Run *run, size_t *sent);
/* Writes members into an open object. */
void put_comparison(Arena *arena, JsonWriter *json, const Comparison *comparison);

void report_add_json(Buf *out, const Report *report);
/* Unless `whole`, long tables are cut, and a large heatmap to its weakest asks. */
void report_add_text(Arena *arena, Buf *out, const Report *report, bool whole);
/* Each ask's scores, then the heatmap. */
void add_heatmap(Arena *arena, Buf *out, const Run *run, bool whole);

/* Each adds its sections, if it has anything to say. */
void describe_scores(Document *document, const Report *report);
void describe_causes(Document *document, const Report *report);
void describe_comparison(Document *document, const Comparison *comparison);
void describe_gate(Document *document, const Report *report);
/* All of those, what decides first, then the asks. */
Document report_document(Arena *arena, const Report *report, bool whole);

#endif
