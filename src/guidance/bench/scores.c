#include "guidance/bench/scores.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static const struct {
    const char *key;
    const char *name;
} NAMES[SCORES] = {{"consistency", "consistency"},
                   {"precision", "precision"},
                   {"recall", "recall"},
                   {"poisonRate", "poison"},
                   {"match", "match"},
                   {"abstention", "abstention"},
                   {"top1", "top1"},
                   {"top5", "top5"}};

const char *score_key(Score score) { return NAMES[score].key; }
const char *score_name(Score score) { return NAMES[score].name; }

Score score_find(Str name) {
    Score score = 0;
    while (score < SCORES && !str_is(name, NAMES[score].key) && !str_is(name, NAMES[score].name)) score++;
    return score;
}

double score_match(const Picks *picks, size_t invented, const Picks *expected, const Picks *poison, bool complete) {
    size_t hits = 0;
    for (size_t i = 0; i < picks->count; i++) {
        if (picks_hold(poison, picks->items[i])) return 0;
        hits += picks_hold(expected, picks->items[i]);
    }
    size_t both = picks->count + invented + expected->count;
    return complete && both ? 2 * (double)hits / (double)both : 1;
}

/* `marks` is all false before and after. */
static size_t shared(const Picks *a, const Picks *b, bool *marks) {
    size_t count = 0;
    for (size_t i = 0; i < a->count; i++) marks[a->items[i]] = true;
    for (size_t i = 0; i < b->count; i++) count += marks[b->items[i]];
    for (size_t i = 0; i < a->count; i++) marks[a->items[i]] = false;
    return count;
}

static double mean(double sum, size_t count) { return count ? sum / (double)count : NAN; }

static double consistency(const Picks *trials, size_t count, bool *marks) {
    if (count == 1) return 1;
    double sum = 0;
    size_t pairs = 0;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++, pairs++) {
            size_t both = shared(&trials[a], &trials[b], marks);
            size_t either = trials[a].count + trials[b].count - both;
            sum += either ? (double)both / (double)either : 1;
        }
    }
    return mean(sum, pairs);
}

Scores scores_of_trials(const Picks *trials, size_t count, const Picks *expected, const Picks *poison,
                        size_t menu_size) {
    bool *marks = memory_zeroed(menu_size + 1, sizeof *marks);
    double precision = 0;
    double recall = 0;
    double poisoned = 0;
    for (size_t i = 0; i < count; i++) {
        double hits = (double)shared(&trials[i], expected, marks);
        if (trials[i].count) precision += hits / (double)trials[i].count;
        if (expected->count) recall += hits / (double)expected->count;
        poisoned += shared(&trials[i], poison, marks) > 0;
    }
    Scores scores = {{
        [SCORE_CONSISTENCY] = consistency(trials, count, marks),
        [SCORE_PRECISION] = mean(precision, expected->count ? count : 0),
        [SCORE_RECALL] = mean(recall, expected->count ? count : 0),
        [SCORE_POISON_RATE] = mean(poisoned, poison->count ? count : 0),
    }};
    for (size_t score = CLASSIC_SCORES; score < SCORES; score++) scores.of[score] = NAN;
    free(marks);
    return scores;
}

Scores scores_mean(const Scores *asks, size_t count) {
    Scores means;
    for (size_t score = 0; score < SCORES; score++) {
        double sum = 0;
        size_t having = 0;
        for (size_t i = 0; i < count; i++) {
            if (isnan(asks[i].of[score])) continue;
            sum += asks[i].of[score];
            having++;
        }
        means.of[score] = mean(sum, having);
    }
    return means;
}
