/* A test case for each condition of the gate and for each ask. An ask that fell short is a failure only when the gate
 * failed or there is none, so that a passed gate never shows as red. */
#include <math.h>

#include "ops/guidance/bench/exports/export.h"
#include "ops/guidance/phrases.h"

typedef enum { CASE_PASSED, CASE_FAILED, CASE_BROKEN, CASE_SKIPPED, OUTCOMES } Outcome;

typedef struct {
    const char *name;
    Buf cases;
    size_t counts[OUTCOMES];
} Suite;

static void add_case(Suite *suite, Str name, Outcome outcome, Str message, Str details) {
    static const char *const ELEMENTS[OUTCOMES] = {"system-out", "failure", "error", "skipped"};
    Buf *out = &suite->cases;
    suite->counts[outcome]++;
    buf_format(out, "    <testcase classname=\"winnow.%s\" name=\"", suite->name);
    export_add_escaped(out, name);
    buf_format(out, "\"><%s%s", ELEMENTS[outcome], outcome == CASE_PASSED ? ">" : " message=\"");
    export_add_escaped(out, message);
    buf_add_c(out, outcome == CASE_PASSED ? "\n" : "\">");
    export_add_escaped(out, details);
    buf_format(out, "</%s></testcase>\n", ELEMENTS[outcome]);
}

static void add_suite(Buf *out, Suite *suite) {
    const size_t *counts = suite->counts;
    if (suite->cases.len) {
        buf_format(out, "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                   suite->name, counts[CASE_PASSED] + counts[CASE_FAILED] + counts[CASE_BROKEN] + counts[CASE_SKIPPED],
                   counts[CASE_FAILED], counts[CASE_BROKEN], counts[CASE_SKIPPED]);
        buf_add(out, buf_str(&suite->cases));
        buf_add_c(out, "  </testsuite>\n");
    }
    buf_free(&suite->cases);
}

static Outcome outcome_of(const Report *report, size_t ask) {
    double match = report->run->scores[ask].of[SCORE_MATCH];
    if (!trials_scored(report->run->results[ask].counts)) return CASE_BROKEN;
    if (isnan(match)) return CASE_SKIPPED;
    return match < 1 && (report->gate.failures || !report->gate.checks.count) ? CASE_FAILED : CASE_PASSED;
}

static void write_junit(Arena *arena, Buf *out, const Report *report) {
    const Run *run = report->run;
    Suite gate = {.name = "gate"};
    Suite asks = {.name = "asks"};
    Str caveat = run_caveat(arena, run);
    if (report->failure.len) add_case(&gate, S("the run is whole"), CASE_BROKEN, report->failure, S(""));
    for (size_t i = 0; i < report->gate.checks.count; i++) {
        const GateCheck *check = &report->gate.checks.items[i];
        add_case(&gate, check->name, check->passed ? CASE_PASSED : CASE_FAILED, check->found, caveat);
    }
    for (size_t i = 0; i < run->ask_count; i++) {
        const Ask *ask = run->results[i].ask;
        Str message = str_format(arena, "expected %.*s; picked %.*s", STR_ARG(expected_of(arena, ask)),
                                 STR_ARG(picks_of(arena, run, i)));
        Str details = caveat.len ? str_format(arena, "%.*s\n\n%s", STR_ARG(ask->text), caveat.data) : ask->text;
        add_case(&asks, numbered_ask(arena, ask), outcome_of(report, i), message, details);
    }
    buf_add_c(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"winnow\">\n");
    add_suite(out, &gate);
    add_suite(out, &asks);
    buf_add_c(out, "</testsuites>\n");
}

const Export EXPORT_JUNIT = {"xml", "junit", write_junit};
