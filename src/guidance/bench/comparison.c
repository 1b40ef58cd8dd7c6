#include "guidance/bench/comparison.h"

#include <math.h>

typedef VEC(AskPair) Pairs;

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[VERDICTS] = {"no-evidence", "same", "unclear", "better", "worse"};
    return NAMES[verdict];
}

static Str sorted_ids(Arena *arena, const StrList *ids) {
    StrList sorted = {0};
    for (size_t i = 0; i < ids->count; i++) vec_push(arena, &sorted, ids->items[i]);
    str_list_sort(&sorted);
    return str_join(arena, &sorted, "\n");
}

/* An ask that is in a suite twice has two keys, by the order of its copies. */
static Str key_of(Arena *arena, const Ask *ask, Map *copies) {
    Str key = str_format(arena, "%d\t%s\t%s\t%.*s", ask->expects_none, sorted_ids(arena, &ask->expected).data,
                         sorted_ids(arena, &ask->poison).data, STR_ARG(ask->text));
    return str_format(arena, "%zu\t%s", map_entry(arena, copies, key, NULL)->value++, key.data);
}

static Pairs pair_asks(Arena *arena, const Run *before, const Run *after) {
    Map positions = {0};
    Map copies[2] = {0};
    Pairs pairs = {0};
    for (size_t i = 0; i < before->ask_count; i++)
        map_add(arena, &positions, key_of(arena, before->results[i].ask, &copies[0]), i);
    for (size_t i = 0; i < after->ask_count; i++) {
        const MapEntry *entry = map_find(&positions, key_of(arena, after->results[i].ask, &copies[1]));
        if (!entry) continue;
        double change = after->scores[i].of[SCORE_MATCH] - before->scores[entry->value].of[SCORE_MATCH];
        vec_push(arena, &pairs, (AskPair){entry->value, i, change});
    }
    return pairs;
}

static ScoreChange compare_score(Arena *arena, const Comparison *comparison, const Pairs *pairs, Score score,
                                 bool held_out) {
    Sample before = {0};
    Sample after = {0};
    VEC(double) differences = {0};
    for (size_t i = 0; i < pairs->count; i++) {
        double old = comparison->before->scores[pairs->items[i].before].of[score];
        double new = comparison->after->scores[pairs->items[i].after].of[score];
        if (isnan(old) || isnan(new) ||
            (held_out && !comparison->after->results[pairs->items[i].after].ask->is_held_out))
            continue;
        sample_add(&before, old, 1);
        sample_add(&after, new, 1);
        vec_push(arena, &differences, new - old);
    }
    return (ScoreChange){sample_estimate(&before), sample_estimate(&after),
                         difference_test(differences.items, differences.count)};
}

static void compare_items(Arena *arena, Comparison *comparison) {
    const Catalog *before = comparison->before->catalog;
    const Catalog *after = comparison->after->catalog;
    for (size_t i = 0; i < after->items.count; i++) {
        const Item *item = &after->items.items[i];
        const Item *old = catalog_find(before, item->id);
        bool is_same = old && old->fit == item->fit && str_equal(old->shown, item->shown) &&
                       str_equal(old->description, item->description);
        if (!is_same) vec_push(arena, &comparison->items, (ItemChange){old, item});
    }
    for (size_t i = 0; i < before->items.count; i++) {
        const Item *old = &before->items.items[i];
        if (!catalog_find(after, old->id)) vec_push(arena, &comparison->items, (ItemChange){old, NULL});
    }
}

static void find_copies(Arena *arena, Comparison *comparison) {
    for (size_t i = 0; i < comparison->items.count; i++) {
        const ItemChange *change = &comparison->items.items[i];
        if (!change->before || !change->after) continue;
        Copying copying = copying_of(comparison->after, change->before, change->after);
        if (copying.degree != COPYING_NONE) vec_push(arena, &comparison->copies, copying);
    }
}

/* Borrowed words have earned their gain if they also suit the asks that were held out. */
static bool is_gain_copied(const Comparison *comparison) {
    const Estimate *held_out = &comparison->held_out.difference.change;
    bool carries_over = held_out->count && held_out->value > NEGLIGIBLE;
    for (size_t i = 0; i < comparison->copies.count; i++) {
        if (comparison->copies.items[i].degree == COPYING_WHOLESALE || !carries_over) return true;
    }
    return false;
}

static int compare_changes(const void *a, const void *b) {
    const AskPair *left = a;
    const AskPair *right = b;
    return left->change != right->change ? COMPARE(left->change, right->change) : COMPARE(left->after, right->after);
}

static Verdict verdict_of(const Comparison *comparison) {
    const Difference *match = &comparison->scores[SCORE_MATCH].difference;
    if (!match->change.count) return VERDICT_NO_EVIDENCE;
    if (!comparison->changed.count) return VERDICT_SAME;
    if (!difference_is_clear(match)) return VERDICT_UNCLEAR;
    return match->change.value > 0 ? VERDICT_BETTER : VERDICT_WORSE;
}

Comparison comparison_of(Arena *arena, const Run *before, const Run *after) {
    Pairs pairs = pair_asks(arena, before, after);
    Comparison comparison = {.before = before,
                             .after = after,
                             .paired = pairs.count,
                             .unpaired = before->ask_count + after->ask_count - 2 * pairs.count};
    for (Score score = 0; score < SCORES; score++)
        comparison.scores[score] = compare_score(arena, &comparison, &pairs, score, false);
    comparison.held_out = compare_score(arena, &comparison, &pairs, SCORE_MATCH, true);
    for (size_t i = 0; i < pairs.count; i++) {
        if (fabs(pairs.items[i].change) > NEGLIGIBLE) vec_push(arena, &comparison.changed, pairs.items[i]);
        comparison.unscored += !trials_scored(before->results[pairs.items[i].before].counts) ||
                               !trials_scored(after->results[pairs.items[i].after].counts);
        comparison.improved += pairs.items[i].change > NEGLIGIBLE;
    }
    vec_sort(&comparison.changed, compare_changes);
    compare_items(arena, &comparison);
    if (selector_only_matches_words(after->setup.selector)) find_copies(arena, &comparison);
    comparison.verdict = verdict_of(&comparison);
    comparison.is_gain_copied = comparison.verdict == VERDICT_BETTER && is_gain_copied(&comparison);
    if (comparison.is_gain_copied) comparison.verdict = VERDICT_UNCLEAR;
    return comparison;
}
