#include "guidance/bench/analysis.h"

#include <math.h>

static ItemScore score_item(const Run *run, size_t item) {
    ItemScore score = {.item = item};
    Sample recall = {0};
    Sample precision = {0};
    size_t asks = 0;
    for (const AskResult *result = run->results; result < run->results + run->ask_count; result++) {
        size_t scored = trials_scored(result->counts);
        if (!scored) continue;
        double rate = (double)result->picked[item] / (double)scored;
        bool is_expected = picks_hold(&result->expected, item);
        bool is_judged = ask_is_complete(result->ask) || picks_hold(&result->poison, item);
        asks++;
        score.rate += rate;
        if (is_expected) sample_add(&recall, rate, 1);
        if (is_judged && rate > 0) sample_add(&precision, is_expected, rate);
        score.missed += is_expected ? 1 - rate : 0;
        score.wrong += is_judged && !is_expected ? rate : 0;
    }
    score.rate = asks ? score.rate / (double)asks : NAN;
    score.recall = sample_estimate(&recall);
    score.precision = sample_estimate(&precision);
    return score;
}

/* Above 1 for an item that was neither expected nor picked. */
static double f1_of(const ItemScore *score) {
    double hits = (double)score->recall.count - score->missed;
    double all = 2 * hits + score->missed + score->wrong;
    return all > 0 ? 2 * hits / all : 2;
}

static int compare_items(const void *a, const void *b) {
    const ItemScore *left = a;
    const ItemScore *right = b;
    int order = COMPARE(f1_of(left), f1_of(right));
    if (!order) order = COMPARE(right->missed + right->wrong, left->missed + left->wrong);
    return order ? order : COMPARE(left->item, right->item);
}

typedef struct {
    Arena *arena;
    Analysis *analysis;
    Map pairs; /* to positions in `confusions` */
    size_t ask;
    double weight; /* of one trial */
} Confusions;

static void add_confusion(Confusions *all, size_t expected, size_t picked) {
    size_t pair[] = {expected, picked};
    Str key = {(const char *)pair, sizeof pair};
    if (!map_find(&all->pairs, key)) {
        map_add(all->arena, &all->pairs, str_copy(all->arena, key), all->analysis->confusions.count);
        vec_push(all->arena, &all->analysis->confusions, (Confusion){.expected = expected, .picked = picked});
    }
    Confusion *confusion = &all->analysis->confusions.items[map_get(&all->pairs, key, 0)];
    confusion->weight += all->weight;
    if (!confusion->asks.count || *vec_last(&confusion->asks) != all->ask)
        vec_push(all->arena, &confusion->asks, all->ask);
}

static void blame_wrong_picks(Confusions *all, const AskResult *result, const Trial *trial, size_t missed) {
    bool has_culprit = false;
    for (size_t i = 0; i < trial->picks.count; i++) {
        if (picks_hold(&result->expected, trial->picks.items[i])) continue;
        add_confusion(all, missed, trial->picks.items[i]);
        has_culprit = true;
    }
    if (!has_culprit && missed != NO_ITEM) add_confusion(all, missed, NO_ITEM);
}

static int compare_confusions(const void *a, const void *b) {
    const Confusion *left = a;
    const Confusion *right = b;
    int order = COMPARE(right->weight, left->weight);
    if (!order) order = COMPARE(left->expected, right->expected);
    return order ? order : COMPARE(left->picked, right->picked);
}

static void find_confusions(Arena *arena, const Run *run, Analysis *analysis) {
    Confusions all = {.arena = arena, .analysis = analysis};
    for (; all.ask < run->ask_count; all.ask++) {
        const AskResult *result = &run->results[all.ask];
        for (const Trial *trial = result->trials; trial < result->trials + run->trial_count; trial++) {
            if (result->ask->is_held_out || !trial_is_scored(trial->status)) continue;
            all.weight = 1 / (double)trials_scored(result->counts);
            if (result->ask->expects_none) blame_wrong_picks(&all, result, trial, NO_ITEM);
            for (size_t i = 0; i < result->expected.count; i++) {
                size_t item = result->expected.items[i];
                if (!picks_hold(&trial->picks, item)) blame_wrong_picks(&all, result, trial, item);
            }
        }
    }
    vec_sort(&analysis->confusions, compare_confusions);
}

/* The first and the last third are always of one size. */
static size_t part_at(size_t place, size_t listed) {
    size_t third = (listed + 1) / MENU_PARTS;
    if (place < third) return 0;
    return place < listed - third ? 1 : 2;
}

/* For each item, the third of a trial's menu that it stood in; MENU_PARTS for one that is not listed. */
static size_t *parts_of(Arena *arena, const Run *run, size_t ask, size_t trial) {
    const ItemList *items = &run->catalog->items;
    const size_t *order = run_order(arena, run, ask, trial);
    size_t *parts = ARENA_NEW(arena, size_t, items->count);
    size_t listed = 0;
    for (size_t i = 0; i < items->count; i++) listed += item_is_listed(&items->items[i]);
    for (size_t i = 0, place = 0; i < items->count; i++) {
        bool is_listed = item_is_listed(&items->items[order[i]]);
        parts[order[i]] = is_listed ? part_at(place, listed) : MENU_PARTS;
        place += is_listed;
    }
    return parts;
}

typedef struct {
    double offered[MENU_PARTS + 1];
    double taken[MENU_PARTS + 1];
} Chances;

static Chances chances_of(const Run *run, size_t ask, double *picks) {
    const AskResult *result = &run->results[ask];
    Chances chances = {0};
    Arena scratch = {0};
    for (size_t number = 0; number < run->trial_count; number++) {
        const Trial *trial = &result->trials[number];
        if (!trial_is_scored(trial->status)) continue;
        const size_t *parts = parts_of(&scratch, run, ask, number);
        for (size_t i = 0; i < trial->picks.count; i++) picks[parts[trial->picks.items[i]]]++;
        for (size_t i = 0; i < result->expected.count; i++) {
            chances.offered[parts[result->expected.items[i]]]++;
            chances.taken[parts[result->expected.items[i]]] += picks_hold(&trial->picks, result->expected.items[i]);
        }
    }
    arena_free(&scratch);
    return chances;
}

static OrderEffect order_effect(Arena *arena, const Run *run) {
    OrderEffect effect;
    Sample recall[MENU_PARTS] = {{0}};
    double picks[MENU_PARTS + 1] = {0};
    VEC(double) differences = {0};
    for (size_t ask = 0; ask < run->ask_count; ask++) {
        Chances chances = chances_of(run, ask, picks);
        for (size_t part = 0; part < MENU_PARTS; part++) {
            if (chances.offered[part] > 0) sample_add(&recall[part], chances.taken[part] / chances.offered[part], 1);
        }
        if (chances.offered[0] == 0 || chances.offered[2] == 0) continue;
        vec_push(arena, &differences, chances.taken[0] / chances.offered[0] - chances.taken[2] / chances.offered[2]);
    }
    double all_picks = picks[0] + picks[1] + picks[2];
    for (size_t part = 0; part < MENU_PARTS; part++) {
        effect.recall[part] = sample_estimate(&recall[part]);
        effect.picks[part] = all_picks > 0 ? picks[part] / all_picks : NAN;
    }
    effect.first_over_last = difference_test(differences.items, differences.count);
    return effect;
}

Analysis analysis_of(Arena *arena, const Run *run) {
    Analysis analysis = {0};
    for (size_t item = 0; item < run->catalog->items.count; item++)
        vec_push(arena, &analysis.items, score_item(run, item));
    vec_sort(&analysis.items, compare_items);
    find_confusions(arena, run, &analysis);
    if (run->setup.is_shuffled) analysis.order = order_effect(arena, run);
    for (size_t ask = 0; ask < run->ask_count; ask++) {
        const size_t *counts = run->results[ask].counts;
        analysis.silent_asks += counts[TRIAL_EMPTY] && !counts[TRIAL_ANSWERED];
    }
    return analysis;
}

const ItemScore *analysis_item(const Analysis *analysis, const Run *run, Str id) {
    size_t item = map_get(&run->catalog->positions, id, NO_ITEM);
    for (size_t i = 0; i < analysis->items.count; i++) {
        if (analysis->items.items[i].item == item) return &analysis->items.items[i];
    }
    return NULL;
}
