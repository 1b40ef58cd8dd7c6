#include "ops/guidance/bench/report.h"

#include <inttypes.h>
#include <math.h>

#include "ops/guidance/phrases.h"

enum { ITEMS_SHOWN = 12, CONFUSIONS_SHOWN = 5, ASKS_SHOWN = 20, ASKS_NAMED = 8 };

/* Some failed trials are part of a result. A run that was cut short, or has nothing to score, is an error too. */
static Str failure_of(Arena *arena, const Run *run) {
    size_t total = run->ask_count * run->trial_count;
    if (run->counts[TRIAL_SKIPPED]) {
        return str_format(arena, "the run stopped after %zu of %zu trial%s%s%.*s%s", total - run->counts[TRIAL_SKIPPED],
                          total, plural(total), run->stopped.len ? ": " : "", STR_ARG(run->stopped),
                          run->id ? "; run it again to resume" : "");
    }
    if (trials_scored(run->counts) || !run->errors.entries.count) return S("");
    return str_format(arena, "no trial could be scored: %.*s", STR_ARG(tally_sorted(arena, &run->errors)[0].key));
}

Report report_of(Arena *arena, const Run *run) {
    return (Report){.run = run, .analysis = analysis_of(arena, run), .failure = failure_of(arena, run)};
}

Str report_cost(Arena *arena, const Report *report) {
    const Usage *usage = &report->run->usage;
    const char *scope = report->run->resumed ? " for the trials that were left" : "";
    Str estimate = report->estimate ? str_format(arena, "; %zu in were estimated%s", report->estimate, scope) : S("");
    if (!usage->prompt && !usage->completion)
        return estimate.len ? str_format(arena, "tokens: none reported%s", estimate.data) : estimate;
    return str_format(arena, "tokens: %zu in (%zu cached), %zu out (%zu reasoning)%s", usage->prompt, usage->cached,
                      usage->completion, usage->reasoning, estimate.data);
}

static void add_caveat(Document *document, const Run *run) {
    Str caveat = run_caveat(document->arena, run);
    if (caveat.len) document_note(document, caveat);
}

void describe_scores(Document *document, const Report *report) {
    static const Score ORDER[SCORES] = {SCORE_MATCH,       SCORE_RECALL, SCORE_PRECISION, SCORE_ABSTENTION,
                                        SCORE_POISON_RATE, SCORE_TOP1,   SCORE_TOP5,      SCORE_CONSISTENCY};
    static const char *const MEANINGS[SCORES] = {
        [SCORE_MATCH] = "the picks fit the labels",
        [SCORE_RECALL] = "of the expected were picked",
        [SCORE_PRECISION] = "of the picks were expected",
        [SCORE_ABSTENTION] = "picked nothing where nothing applies",
        [SCORE_POISON_RATE] = "of trials picked poison",
        [SCORE_TOP1] = "an expected item ranked first",
        [SCORE_TOP5] = "an expected item ranked in the first five",
        [SCORE_CONSISTENCY] = "trials agree with each other",
    };
    Arena *arena = document->arena;
    size_t silent = report->analysis.silent_asks;
    document_section(document, S("Scores"), TONE_PLAIN, "score|value|95% interval|asks|meaning", SCORES);
    for (size_t i = 0; i < SCORES; i++) {
        Estimate estimate = run_estimate(report->run, ORDER[i]);
        Str meaning = str_from(MEANINGS[ORDER[i]]);
        if (!estimate.count || (ORDER[i] == SCORE_CONSISTENCY && report->run->trial_count == 1)) continue;
        if (ORDER[i] == SCORE_CONSISTENCY && silent)
            meaning = str_format(arena, "%s; in %zu ask%s, by picking nothing", meaning.data, silent, plural(silent));
        document_row(document, (Str[]){str_from(score_name(ORDER[i])), document_number(document, estimate.value),
                                       document_interval(document, &estimate), document_count(document, estimate.count),
                                       meaning});
    }
    if (!run_estimate(report->run, SCORE_MATCH).count)
        document_note(document, S("No ask has an 'expect:' line, so none is right or wrong."));
    add_caveat(document, report->run);
}

static Str count_of_asks(Arena *arena, double asks) { return str_format(arena, "%g", round(asks * 10) / 10); }

static Str note_on(Arena *arena, const Run *run, const Item *item, const ItemScore *score) {
    if (item->fit != FIT_WHOLE) return str_format(arena, "%s: %.*s", fit_name(item->fit), STR_ARG(item->why));
    if (!score->recall.count) return S("untested");
    if (score->rate != 0) return S("");
    return selector_only_matches_words(run->setup.selector) ? S("never matched by words") : S("dead: never picked");
}

static void describe_items(Document *document, const Report *report) {
    Arena *arena = document->arena;
    size_t untested = 0;
    document_section(document, S("Items, the worst first"), TONE_PLAIN,
                     "item|recall|precision|missed|wrongly picked|note", ITEMS_SHOWN);
    for (size_t i = 0; i < report->analysis.items.count; i++) {
        const ItemScore *score = &report->analysis.items.items[i];
        const Item *item = &report->run->catalog->items.items[score->item];
        untested += !score->recall.count && item_is_listed(item);
        if (!score->recall.count && !score->precision.count) continue;
        Str note = note_on(arena, report->run, item, score);
        document_row(document, (Str[]){item->id, document_estimate(document, &score->recall),
                                       document_estimate(document, &score->precision),
                                       count_of_asks(arena, score->missed), count_of_asks(arena, score->wrong), note});
    }
    if (untested)
        document_note(document, str_format(arena, "%zu %s untested: no scored ask expects %s.", untested,
                                           untested == 1 ? "item is" : "items are", untested == 1 ? "it" : "them"));
    document_drop_if_empty(document);
}

static Str item_cell(Arena *arena, const Run *run, size_t position) {
    if (position == NO_ITEM) return S("nothing");
    const Item *item = &run->catalog->items.items[position];
    return str_format(arena, "%.*s\n%.*s", STR_ARG(item->id), STR_ARG(shown_of(arena, item)));
}

static void describe_confusions(Document *document, const Report *report) {
    Arena *arena = document->arena;
    const Run *run = report->run;
    if (!report->analysis.confusions.count) return;
    document_section(document, S("Picked in place of"), TONE_PLAIN, "expected|picked instead|asks", CONFUSIONS_SHOWN);
    for (size_t i = 0; i < report->analysis.confusions.count; i++) {
        const Confusion *confusion = &report->analysis.confusions.items[i];
        StrList numbers = {0};
        for (size_t k = 0; k < MIN(confusion->asks.count, ASKS_NAMED); k++) {
            vec_push(arena, &numbers,
                     str_format(arena, "%" PRId64, run->results[confusion->asks.items[k]].ask->number));
        }
        if (confusion->asks.count > ASKS_NAMED) vec_push(arena, &numbers, S("..."));
        document_row(document, (Str[]){item_cell(arena, run, confusion->expected),
                                       item_cell(arena, run, confusion->picked), str_join(arena, &numbers, ", ")});
    }
}

static void describe_order(Document *document, const OrderEffect *order) {
    static const char *const PARTS[MENU_PARTS] = {"first third", "middle", "last third"};
    const Difference *difference = &order->first_over_last;
    bool matters = difference_is_clear(difference);
    document_section(document, S("Menu order"), matters ? TONE_BAD : TONE_PLAIN,
                     "place|recall there|share of all picks", MENU_PARTS);
    const char *finding = matters ? "Order matters" : "No clear effect";
    size_t asks = difference->change.count;
    Str note = S("No expected item stood in both the first and the last third: run more trials.");
    if (asks) {
        note = str_format(
            document->arena, "%s: recall in the first third less that in the last is %s, p = %.3g, over %zu ask%s.",
            finding, document_change(document, &difference->change).data, difference->p, asks, plural(asks));
    }
    document_note(document, note);
    for (size_t part = 0; part < MENU_PARTS; part++) {
        document_row(document, (Str[]){str_from(PARTS[part]), document_estimate(document, &order->recall[part]),
                                       document_number(document, order->picks[part])});
    }
}

void describe_causes(Document *document, const Report *report) {
    describe_items(document, report);
    describe_confusions(document, report);
    if (report->run->setup.is_shuffled) describe_order(document, &report->analysis.order);
}

void describe_gate(Document *document, const Report *report) {
    const Gate *gate = &report->gate;
    if (!gate->checks.count) return;
    document_section(document, gate->failures ? S("Gate: failed") : S("Gate: passed"),
                     gate->failures ? TONE_BAD : TONE_GOOD, "result|condition|found", SIZE_MAX);
    /* A comparison stands next to it, and says the same. */
    if (!report->comparison) add_caveat(document, report->run);
    for (const GateCheck *check = gate->checks.items; check < gate->checks.items + gate->checks.count; check++) {
        document_row(document, (Str[]){check->passed ? S("pass") : S("FAIL"), check->name, check->found});
    }
}

static void describe_asks(Document *document, const Run *run) {
    Arena *arena = document->arena;
    document_section(document, document->whole ? S("Asks") : S("Asks that fell short"), TONE_PLAIN,
                     "ask|match|expected|picked", ASKS_SHOWN);
    for (size_t i = 0; i < run->ask_count; i++) {
        const Ask *ask = run->results[i].ask;
        double match = run->scores[i].of[SCORE_MATCH];
        if (!document->whole && (match == 1 || !ask_is_labelled(ask))) continue;
        Str name = numbered_ask(arena, ask);
        if (document->whole)
            name =
                str_format(arena, "%.*s\n%.*s", STR_ARG(name), STR_ARG(clipped(arena, ask->text, DESCRIPTION_BYTES)));
        document_row(document,
                     (Str[]){name, document_number(document, match), expected_of(arena, ask), picks_of(arena, run, i)});
    }
    document_drop_if_empty(document);
}

Document report_document(Arena *arena, const Report *report, bool whole) {
    const Run *run = report->run;
    Document document = {.arena = arena, .whole = whole};
    Str cost = report_cost(arena, report);
    document_section(&document, S("Selection bench"), report->failure.len ? TONE_BAD : TONE_PLAIN,
                     "trials|were not scored, because", ITEMS_SHOWN);
    document_note(&document, run_description(arena, run));
    if (cost.len) document_note(&document, cost);
    if (report->failure.len) document_note(&document, report->failure);
    if (report->warning.len) document_note(&document, report->warning);
    const MapEntry *errors = tally_sorted(arena, &run->errors);
    for (size_t i = 0; i < run->errors.entries.count; i++)
        document_row(&document, (Str[]){document_count(&document, errors[i].value), errors[i].key});
    describe_gate(&document, report);
    if (report->comparison) describe_comparison(&document, report->comparison);
    describe_scores(&document, report);
    describe_causes(&document, report);
    describe_asks(&document, run);
    return document;
}
