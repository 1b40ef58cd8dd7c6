#include "guidance/bench/runs/run.h"

#include <math.h>

#include "base/hash/hash.h"

const char *trial_status_name(TrialStatus status) {
    static const char *const NAMES[TRIAL_STATUSES] = {"answered", "empty", "unparsed", "failed", "skipped"};
    return NAMES[status];
}

static Picks positions_of(const Run *run, const StrList *ids) {
    Picks picks = {0};
    for (size_t i = 0; i < ids->count; i++) {
        vec_push(run->arena, &picks, map_get(&run->catalog->positions, ids->items[i], 0));
    }
    return picks;
}

static bool ranks_within(const Trial *trial, const Picks *expected, size_t places) {
    for (size_t i = 0; i < MIN(trial->ranking.count, places); i++) {
        if (picks_hold(expected, trial->ranking.items[i])) return true;
    }
    return false;
}

static Scores scores_of_trial(const AskResult *result, const Trial *trial) {
    const Ask *ask = result->ask;
    bool is_ranked = trial->is_ranked && ask->expected.count;
    double match =
        score_match(&trial->picks, trial->unknown.count, &result->expected, &result->poison, ask_is_complete(ask));
    return (Scores){{[SCORE_MATCH] = ask_is_labelled(ask) ? match : NAN,
                     [SCORE_ABSTENTION] = ask->expects_none ? match : NAN,
                     [SCORE_TOP1] = is_ranked ? (double)ranks_within(trial, &result->expected, 1) : NAN,
                     [SCORE_TOP5] = is_ranked ? (double)ranks_within(trial, &result->expected, 5) : NAN}};
}

static void score_ask(Run *run, size_t ask) {
    const AskResult *result = &run->results[ask];
    Arena scratch = {0};
    VEC(Picks) scored = {0};
    VEC(Scores) each = {0};
    for (size_t i = 0; i < run->trial_count; i++) {
        if (!trial_is_scored(result->trials[i].status)) continue;
        vec_push(&scratch, &scored, result->trials[i].picks);
        vec_push(&scratch, &each, scores_of_trial(result, &result->trials[i]));
    }
    run->scores[ask] =
        scores_of_trials(scored.items, scored.count, &result->expected, &result->poison, run->catalog->items.count);
    Scores means = scores_mean(each.items, each.count);
    for (size_t score = CLASSIC_SCORES; score < SCORES; score++) run->scores[ask].of[score] = means.of[score];
    /* The one survivor of many trials is no evidence of agreement. */
    if (scored.count == 1 && run->trial_count > 1) run->scores[ask].of[SCORE_CONSISTENCY] = NAN;
    arena_free(&scratch);
}

Run run_new(Arena *arena, const Catalog *catalog, const AskList *asks, const RunSetup *setup, size_t trials) {
    Run run = {.arena = arena,
               .catalog = catalog,
               .setup = *setup,
               .ask_count = asks->count,
               .trial_count = trials,
               .results = ARENA_NEW(arena, AskResult, asks->count),
               .scores = ARENA_NEW(arena, Scores, asks->count),
               .picked = ARENA_NEW(arena, size_t, catalog->items.count),
               .counts[TRIAL_SKIPPED] = asks->count * trials};
    for (size_t i = 0; i < asks->count; i++) {
        run.results[i] = (AskResult){.ask = &asks->items[i],
                                     .expected = positions_of(&run, &asks->items[i].expected),
                                     .poison = positions_of(&run, &asks->items[i].poison),
                                     .trials = ARENA_NEW(arena, Trial, trials),
                                     .counts[TRIAL_SKIPPED] = trials,
                                     .picked = ARENA_NEW(arena, size_t, catalog->items.count)};
        for (size_t trial = 0; trial < trials; trial++) run.results[i].trials[trial].status = TRIAL_SKIPPED;
        score_ask(&run, i);
    }
    return run;
}

static void record_ids(Run *run, AskResult *result, Trial *trial, const StrList *ids) {
    Arena scratch = {0};
    bool *seen = ARENA_NEW(&scratch, bool, run->catalog->items.count);
    for (size_t i = 0; i < ids->count; i++) {
        const MapEntry *entry = map_find(&run->catalog->positions, ids->items[i]);
        if (!entry || !item_is_listed(&run->catalog->items.items[entry->value])) {
            Str id = str_copy(run->arena, ids->items[i]);
            vec_push(run->arena, &trial->unknown, id);
            map_entry(run->arena, &run->unknown_ids, id, NULL)->value++;
        } else if (!seen[entry->value]) {
            seen[entry->value] = true;
            vec_push(run->arena, &trial->picks, entry->value);
            result->picked[entry->value]++;
            run->picked[entry->value]++;
        }
    }
    arena_free(&scratch);
}

void run_record(Run *run, size_t ask, size_t trial, const Answer *answer) {
    run->usage.prompt += answer->usage.prompt;
    run->usage.completion += answer->usage.completion;
    run->usage.cached += answer->usage.cached;
    run->usage.reasoning += answer->usage.reasoning;
    if (answer->status == TRIAL_SKIPPED) return;

    AskResult *result = &run->results[ask];
    Trial *kept = &result->trials[trial];
    *kept = (Trial){.status = answer->status,
                    .text = str_copy(run->arena, answer->text),
                    .error = str_copy(run->arena, answer->error),
                    .is_ranked = answer->is_ranked,
                    .ranking = positions_of(run, &answer->ranking),
                    .attempts = answer->attempts};
    result->version++;
    result->counts[TRIAL_SKIPPED]--;
    result->counts[kept->status]++;
    run->counts[TRIAL_SKIPPED]--;
    run->counts[kept->status]++;
    if (trial_is_scored(kept->status)) {
        record_ids(run, result, kept, &answer->ids);
        score_ask(run, ask);
    } else {
        map_entry(run->arena, &run->errors, kept->error, NULL)->value++;
    }
}

const size_t *run_order(Arena *arena, const Run *run, size_t ask, size_t trial) {
    if (!run->setup.is_shuffled) return NULL;
    size_t *order = ARENA_NEW(arena, size_t, run->catalog->items.count);
    uint64_t seed = hash64_seeded(run->results[ask].ask->text, (uint64_t)run->setup.seed);
    uint64_t state = hash64_seeded((Str){(const char *)&trial, sizeof trial}, seed);
    for (size_t i = 0; i < run->catalog->items.count; i++) {
        size_t other = (size_t)(random_next(&state) % (i + 1));
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

Estimate run_estimate(const Run *run, Score score) {
    Sample sample = {0};
    for (size_t ask = 0; ask < run->ask_count; ask++) {
        if (!isnan(run->scores[ask].of[score])) sample_add(&sample, run->scores[ask].of[score], 1);
    }
    return sample_estimate(&sample);
}

size_t run_selected_ever(const Run *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->catalog->items.count; i++) count += run->picked[i] > 0;
    return count;
}
