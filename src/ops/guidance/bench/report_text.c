#include "ops/guidance/bench/report.h"
#include "ops/guidance/phrases.h"

enum { NAMES_SHOWN = 12 };

static void add_dead(Arena *arena, Buf *out, const Run *run, bool whole) {
    StrList dead = {0};
    for (size_t i = 0; i < run->catalog->items.count; i++) {
        if (!run->picked[i]) vec_push(arena, &dead, run->catalog->items.items[i].id);
    }
    if (!dead.count || !trials_scored(run->counts)) return;
    size_t hidden = whole ? 0 : dead.count - MIN(dead.count, NAMES_SHOWN);
    dead.count -= hidden;
    buf_add_c(out, "never selected: ");
    add_ids(out, &dead);
    if (hidden) buf_format(out, " and %zu more", hidden);
    buf_add_char(out, '\n');
}

static void add_summary(Arena *arena, Buf *out, const Report *report, bool whole) {
    const Run *run = report->run;
    add_inline(arena, out, run_description(arena, run));
    buf_add_char(out, '\n');
    Scores means = scores_mean(run->scores, run->ask_count);
    for (Score i = 0; i < CLASSIC_SCORES; i++) {
        buf_format(out, "%s ", score_name(i));
        add_score(out, means.of[i], 0);
        buf_add_c(out, "  ");
    }
    buf_format(out, "selected %zu/%zu\n", run_selected_ever(run), run->catalog->items.count);
    add_counts(out, run->counts, TRIAL_ANSWERED, "trials: ");
    buf_add_char(out, '\n');
    Str cost = report_cost(arena, report);
    if (cost.len) buf_format(out, "%s\n", cost.data);
    if (run->resumed)
        buf_format(out, "resumed: %zu trial%s done already (--fresh starts anew)\n", run->resumed,
                   plural(run->resumed));
    add_warning(arena, out, report->warning);
    if (run->unknown_ids.entries.count) {
        buf_add_c(out, "unknown ids: ");
        add_tally(arena, out, &run->unknown_ids, whole ? SIZE_MAX : NAMES_SHOWN);
        buf_add_char(out, '\n');
    }
    add_dead(arena, out, run, whole);
}

static void add_errors(Arena *arena, Buf *out, const Run *run) {
    size_t count = run->errors.entries.count;
    const MapEntry *errors = tally_sorted(arena, &run->errors);
    if (count) buf_add_c(out, "\n## Trials that were not scored\n");
    for (size_t i = 0; i < MIN(count, NAMES_SHOWN); i++) {
        buf_format(out, "%zu x ", errors[i].value);
        add_inline(arena, out, errors[i].key);
        buf_add_char(out, '\n');
    }
    if (count > NAMES_SHOWN)
        buf_format(out, "and %zu other cause%s\n", count - NAMES_SHOWN, plural(count - NAMES_SHOWN));
}

/* What decides comes last, where a terminal and a CI log leave it in view. */
void report_add_text(Arena *arena, Buf *out, const Report *report, bool whole) {
    const Run *run = report->run;
    Document document = {.arena = arena, .whole = whole};
    add_summary(arena, out, report, whole);
    add_errors(arena, out, run);
    add_problems(out, run->catalog);
    if (trials_scored(run->counts)) {
        add_heatmap(arena, out, run, whole);
        describe_causes(&document, report);
        describe_scores(&document, report);
    }
    if (report->comparison) describe_comparison(&document, report->comparison);
    describe_gate(&document, report);
    document_add_text(out, &document);
}
