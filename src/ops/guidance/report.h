/* A run as a reply or as a file. bench_json.c writes the JSON, bench_text.c the text, and report.c and compare_report.c
 * the sections that the text shares with the exports.
 *
 * A kind of export is one Export in exports/ and one row in export.c. */
#ifndef OPS_GUIDANCE_REPORT_H
#define OPS_GUIDANCE_REPORT_H

#include "guidance/gate.h"
#include "ops/guidance/document.h"
#include "ops/operation.h"

typedef struct {
    const Run *run;
    Analysis analysis;
    const Comparison *comparison; /* with a baseline, or NULL */
    Gate gate;
    size_t estimate; /* of the tokens to be sent, as it stood before the run; or 0 */
    Str failure;     /* why the run is no full result, or empty */
    Str warning;
} Report;

Report report_of(Arena *arena, const Run *run);

/* Writes `results`, `coverage` and `summary` into an open object. With `sent`, which holds a version for each ask, only
 * the results that have changed since are written, and `sent` is brought up to date. */
void bench_put_run(JsonWriter *json, const Run *run, size_t *sent);
/* Each writes members into an open object. */
void put_setup(JsonWriter *json, const Run *run);
void put_difference(JsonWriter *json, const char *key, const Difference *difference);
void put_comparison(Arena *arena, JsonWriter *json, const Comparison *comparison);

void report_add_json(Buf *out, const Report *report);
/* Unless `whole`, long tables are cut, and a large heatmap to its weakest asks. */
void report_add_text(Arena *arena, Buf *out, const Report *report, bool whole);

/* "run 3 (before)". */
Str run_title(Arena *arena, const Run *run);
/* One line: its title, its size and its selector. */
Str run_description(Arena *arena, const Run *run);
/* One line of tokens; empty when none were spent. */
Str report_cost(Arena *arena, const Report *report);
/* What an ask expects, and what its trials picked, with shares where they differ: "a, b (40%)". */
Str expected_of(Arena *arena, const Ask *ask);
Str picks_of(Arena *arena, const Run *run, size_t ask);
/* "12. Its title". */
Str numbered_ask(Arena *arena, const Ask *ask);
/* What the model had to go by. */
Str shown_of(Arena *arena, const Item *item);

/* Each adds its sections, if it has anything to say. */
void describe_scores(Document *document, const Report *report);
void describe_causes(Document *document, const Report *report);
void describe_comparison(Document *document, const Comparison *comparison);
void describe_gate(Document *document, const Gate *gate);
/* All of those, what decides first, then the asks. */
Document report_document(Arena *arena, const Report *report, bool whole);

typedef struct {
    const char *extension;
    const char *name;
    void (*write)(Arena *arena, Buf *out, const Report *report);
} Export;

/* By its extension or its name. Fails with ERROR_USAGE. */
bool export_find(Arena *arena, Str name, const Export **out, Error *err);
/* Checks, before any work is done, that each file of the parameter `report` can be written; and writes them. */
bool exports_check(const Request *request, Error *err);
bool exports_write(const Request *request, const Report *report, Error *err);
/* Fails with ERROR_USAGE unless a file could be made at `path`. */
bool export_check_folder(Arena *arena, Str path, Error *err);

/* Appends text for XML or HTML, as content or inside double quotes. */
void export_add_escaped(Buf *out, Str text);

#endif
