#include "guidance/bench/gate.h"

#include <math.h>
#include <stdlib.h>

#define ITEM_RECALL "item-recall"

bool gate_add_thresholds(Arena *arena, Str list, bool is_maximum, GateRules *rules, Error *err) {
    /* A variable that a script left unset must not open the gate. */
    if (!list.len) return error_set(err, ERROR_USAGE, "--min and --max take SCORE=N, as in match=0.8");
    for (Str rule; str_next(&list, ',', &rule);) {
        Str number = rule;
        Str name = S("");
        str_next(&number, '=', &name);
        name = str_trim(name);
        Threshold threshold = {score_find(name), is_maximum, 0};
        if (threshold.score == SCORES && (is_maximum || !str_is(name, ITEM_RECALL))) {
            StrList names = {0};
            for (Score score = 0; score < SCORES; score++) vec_push(arena, &names, str_from(score_name(score)));
            if (!is_maximum) vec_push(arena, &names, S(ITEM_RECALL));
            return error_set(err, ERROR_USAGE, "unknown score '%.*s'; the scores are %s", STR_ARG(name),
                             str_join(arena, &names, ", ").data);
        }
        const char *start = str_c(arena, str_trim(number));
        char *end;
        threshold.bound = strtod(start, &end);
        if (end == start || *end || !(threshold.bound >= 0 && threshold.bound <= 1)) {
            return error_set(err, ERROR_USAGE, "'%.*s' needs a number from 0 to 1, as in %.*s=0.8", STR_ARG(rule),
                             STR_ARG(name));
        }
        vec_push(arena, &rules->thresholds, threshold);
    }
    return true;
}

static void add_check(Arena *arena, Gate *gate, Str name, bool passed, Str found) {
    vec_push(arena, &gate->checks, (GateCheck){name, passed, found});
    gate->failures += !passed;
}

static double lowest_recall(const Run *run, const Analysis *analysis, Str *id) {
    double lowest = NAN;
    for (size_t i = 0; i < analysis->items.count; i++) {
        const ItemScore *score = &analysis->items.items[i];
        if (!score->recall.count || score->recall.value >= lowest) continue;
        lowest = score->recall.value;
        *id = run->catalog->items.items[score->item].id;
    }
    return lowest;
}

static void check_threshold(Arena *arena, Gate *gate, const Threshold *threshold, const Run *run,
                            const Analysis *analysis) {
    bool is_of_items = threshold->score == SCORES;
    Str id = S("");
    double value = is_of_items ? lowest_recall(run, analysis, &id) : run_estimate(run, threshold->score).value;
    Str name = str_format(arena, "%s at %s %g", is_of_items ? ITEM_RECALL : score_name(threshold->score),
                          threshold->is_maximum ? "most" : "least", threshold->bound);
    bool passed =
        threshold->is_maximum ? value <= threshold->bound + NEGLIGIBLE : value >= threshold->bound - NEGLIGIBLE;
    Str found = str_format(arena, "%.3f%s%.*s", value, id.len ? " for " : "", STR_ARG(id));
    add_check(arena, gate, name, passed, isnan(value) ? S("no ask has this score") : found);
}

static void check_baseline(Arena *arena, Gate *gate, const GateRules *rules, const Comparison *baseline) {
    const Difference *match = &baseline->scores[SCORE_MATCH].difference;
    bool is_comparable = baseline->verdict != VERDICT_NO_EVIDENCE;
    Str found = is_comparable ? str_format(arena, "match %+.3f over %zu ask%s, p = %.3g", match->change.value,
                                           match->change.count, plural(match->change.count), match->p)
                              : S("the two runs share no labelled ask that was scored");
    add_check(arena, gate, S("not clearly worse than the baseline"),
              is_comparable && baseline->verdict != VERDICT_WORSE, found);
    if (isnan(rules->max_drop)) return;
    add_check(arena, gate, str_format(arena, "match at most %g below the baseline", rules->max_drop),
              match->change.value >= -rules->max_drop - NEGLIGIBLE, found);
}

/* Scores leave out the trials that failed, so a run that lost its hard asks could otherwise pass. */
static void check_scored(Arena *arena, Gate *gate, const Run *run) {
    size_t unscored = 0;
    for (size_t i = 0; i < run->ask_count; i++) unscored += !trials_scored(run->results[i].counts);
    add_check(arena, gate, S("every ask has a scored trial"), !unscored,
              str_format(arena, "%zu of %zu", run->ask_count - unscored, run->ask_count));
}

Gate gate_check(Arena *arena, const GateRules *rules, const Run *run, const Analysis *analysis,
                const Comparison *baseline) {
    Gate gate = {0};
    for (size_t i = 0; i < rules->thresholds.count; i++)
        check_threshold(arena, &gate, &rules->thresholds.items[i], run, analysis);
    if (baseline) check_baseline(arena, &gate, rules, baseline);
    if (gate.checks.count) check_scored(arena, &gate, run);
    return gate;
}
