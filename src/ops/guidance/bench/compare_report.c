/* A comparison as sections and as JSON. */
#include "ops/guidance/bench/report.h"
#include "ops/guidance/members.h"
#include "ops/guidance/phrases.h"

enum { ASKS_SHOWN = 20, ITEMS_SHOWN = 8, ASKS_FOR_A_VERDICT = 6 };

static const char *advice_of(const Comparison *comparison) {
    if (comparison->verdict != VERDICT_UNCLEAR || comparison->is_gain_copied) return "";
    if (comparison->changed.count >= ASKS_FOR_A_VERDICT) return " That could be noise.";
    return " A verdict takes at least six asks that change: write more.";
}

static Str sentence_of(Arena *arena, const Comparison *comparison) {
    const Difference *match = &comparison->scores[SCORE_MATCH].difference;
    size_t changed = comparison->changed.count;
    if (comparison->verdict == VERDICT_NO_EVIDENCE) return S("The two runs share no labelled ask that was scored.");
    size_t asks = match->change.count;
    if (!changed) return str_format(arena, "Of %zu ask%s, none changed its match.", asks, plural(asks));
    return str_format(arena, "Of %zu ask%s, %zu got better and %zu worse (p = %.2g).%s", asks, plural(asks),
                      comparison->improved, changed - comparison->improved, match->p, advice_of(comparison));
}

/* Why the verdict is worth less than it seems, a sentence each. */
static StrList caveats_of(Arena *arena, const Comparison *comparison) {
    StrList caveats = {0};
    for (size_t i = 0; i < comparison->copies.count; i++) {
        const Copying *copying = &comparison->copies.items[i];
        vec_push(arena, &caveats,
                 str_format(arena, "%.*s copies the asks: %zu of its %zu new words are in those that expect it.",
                            STR_ARG(copying->item->id), copying->from_asks, copying->new_words));
    }
    if (comparison->is_gain_copied)
        vec_push(arena, &caveats, S("So the gain proves nothing: try it on new asks, marked 'holdout: yes'."));
    Str caveat = run_caveat(arena, comparison->after);
    if (!caveat.len) caveat = run_caveat(arena, comparison->before);
    if (caveat.len) vec_push(arena, &caveats, caveat);
    return caveats;
}

static void add_change(Document *document, Str name, const ScoreChange *change) {
    if (!change->before.count) return;
    document_row(document, (Str[]){name, document_number(document, change->before.value),
                                   document_number(document, change->after.value),
                                   document_change(document, &change->difference.change),
                                   str_format(document->arena, "%.2g", change->difference.p),
                                   document_count(document, change->before.count)});
}

static void describe_items(Document *document, const Comparison *comparison) {
    Arena *arena = document->arena;
    if (comparison->items.count)
        document_section(document, S("What changed on the menu"), TONE_PLAIN, "item|before|after", ITEMS_SHOWN);
    for (size_t i = 0; i < comparison->items.count; i++) {
        const ItemChange *change = &comparison->items.items[i];
        document_row(document, (Str[]){(change->after ? change->after : change->before)->id,
                                       change->before ? shown_of(arena, change->before) : S("[not there]"),
                                       change->after ? shown_of(arena, change->after) : S("[not there]")});
    }
}

static void describe_asks(Document *document, const Comparison *comparison) {
    Arena *arena = document->arena;
    if (comparison->changed.count) {
        document_section(document, S("Asks that changed, the worst first"), TONE_PLAIN,
                         "ask|match|expected|picked before|picked after", ASKS_SHOWN);
    }
    for (size_t i = 0; i < comparison->changed.count; i++) {
        const AskPair *pair = &comparison->changed.items[i];
        const Ask *ask = comparison->after->results[pair->after].ask;
        document_row(document, (Str[]){numbered_ask(arena, ask), str_format(arena, "%+.2f", pair->change),
                                       expected_of(arena, ask), picks_of(arena, comparison->before, pair->before),
                                       picks_of(arena, comparison->after, pair->after)});
    }
}

void describe_comparison(Document *document, const Comparison *comparison) {
    static const char *const TITLES[VERDICTS] = {"Nothing to compare", "No change", "No clear difference", "Better",
                                                 "Worse"};
    Arena *arena = document->arena;
    Tone tone = TONE_PLAIN;
    if (comparison->verdict == VERDICT_BETTER) tone = TONE_GOOD;
    if (comparison->verdict == VERDICT_WORSE) tone = TONE_BAD;
    Str title = str_format(arena, "%s: %s against %s", TITLES[comparison->verdict],
                           run_title(arena, comparison->after).data, run_title(arena, comparison->before).data);
    document_section(document, title, tone, "score|before|after|change (95% interval)|p|asks", SIZE_MAX);
    document_note(document, sentence_of(arena, comparison));
    StrList caveats = caveats_of(arena, comparison);
    for (size_t i = 0; i < caveats.count; i++) document_note(document, caveats.items[i]);
    document_note(document, str_format(arena, "before: %s", run_description(arena, comparison->before).data));
    document_note(document, str_format(arena, "after: %s", run_description(arena, comparison->after).data));
    if (comparison->unpaired) {
        document_note(document,
                      str_format(arena,
                                 "Left out, because the other run has no ask of the same text and labels: %zu ask%s.",
                                 comparison->unpaired, plural(comparison->unpaired)));
    }
    if (comparison->unscored) {
        document_note(document, str_format(arena, "Left out, because one run or both scored no trial: %zu ask%s.",
                                           comparison->unscored, plural(comparison->unscored)));
    }
    add_change(document, S("match"), &comparison->scores[SCORE_MATCH]);
    add_change(document, S("match, held out"), &comparison->held_out);
    for (Score score = SCORE_PRECISION; score < SCORES; score++) {
        if (score != SCORE_MATCH) add_change(document, str_from(score_name(score)), &comparison->scores[score]);
    }
    describe_items(document, comparison);
    describe_asks(document, comparison);
}

static void put_change(JsonWriter *json, const char *key, const ScoreChange *change) {
    if (!change->before.count) return;
    json_open_object(json, key);
    put_estimate(json, "before", &change->before);
    put_estimate(json, "after", &change->after);
    put_difference(json, "change", &change->difference);
    json_close_object(json);
}

static void put_side(Arena *arena, JsonWriter *json, const char *key, const Run *run, size_t ask) {
    json_open_object(json, key);
    json_put_real(json, "match", run->scores[ask].of[SCORE_MATCH]);
    json_put_str(json, "picked", picks_of(arena, run, ask));
    json_close_object(json);
}

static void put_lists(Arena *arena, JsonWriter *json, const Comparison *comparison) {
    json_open_array(json, "changed");
    for (size_t i = 0; i < comparison->changed.count; i++) {
        const AskPair *pair = &comparison->changed.items[i];
        json_open_object(json, NULL);
        ask_put_json(json, comparison->after->results[pair->after].ask);
        json_put_real(json, "change", pair->change);
        put_side(arena, json, "before", comparison->before, pair->before);
        put_side(arena, json, "after", comparison->after, pair->after);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "items");
    for (size_t i = 0; i < comparison->items.count; i++) {
        const ItemChange *change = &comparison->items.items[i];
        json_open_object(json, NULL);
        json_put_str(json, "id", (change->after ? change->after : change->before)->id);
        if (change->before) json_put_str(json, "before", shown_of(arena, change->before));
        if (change->after) json_put_str(json, "after", shown_of(arena, change->after));
        json_close_object(json);
    }
    json_close_array(json);
}

void put_comparison(Arena *arena, JsonWriter *json, const Comparison *comparison) {
    json_put_c(json, "verdict", verdict_name(comparison->verdict));
    json_put_str(json, "sentence", sentence_of(arena, comparison));
    StrList caveats = caveats_of(arena, comparison);
    json_put_strs(json, "caveats", &caveats);
    json_open_object(json, "before");
    put_setup(json, comparison->before);
    json_close_object(json);
    json_open_object(json, "after");
    put_setup(json, comparison->after);
    json_close_object(json);
    json_put_size(json, "paired", comparison->paired);
    json_put_size(json, "unpaired", comparison->unpaired);
    json_put_size(json, "unscored", comparison->unscored);
    json_open_object(json, "scores");
    for (Score score = 0; score < SCORES; score++) put_change(json, score_key(score), &comparison->scores[score]);
    json_close_object(json);
    put_change(json, "heldOut", &comparison->held_out);
    put_lists(arena, json, comparison);
}
