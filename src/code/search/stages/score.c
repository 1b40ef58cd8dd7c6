#include "code/search/stages/score.h"

#include <math.h>

#include "code/search/stages/inputs.h"

/* Added to the odds for --from-path. The caller asked for it, so it is not fitted. */
#define USED_BY_FILE_AT_HAND 2.0
#define BESIDE_FILE_AT_HAND 0.6

/* A lone candidate is not certain for having no rival, and the faintest must stay apart from nothing. */
#define SHARE_MAX 0.98
#define SHARE_MIN 1e-30

static const Fitted *fitted_for(const Query *query) { return query->is_long ? &FITTED_FOR_LONG : &FITTED_FOR_SHORT; }

static double weigh_feature(const Fitted *fitted, Model model, const float *inputs, size_t feature) {
    const float *weights = fitted->rows[feature].weights[model];
    const float *own = &inputs[INPUTS_PER_FEATURE * feature];
    return weights[0] * own[0] + weights[1] * own[1];
}

static double weigh(const Fitted *fitted, Model model, const float *inputs) {
    double sum = 0;
    for (size_t i = 0; i < MIN(fitted->row_count, FEATURE_COUNT); i++) sum += weigh_feature(fitted, model, inputs, i);
    return sum;
}

/* Sets each one's `odds`, and returns the likeliest. There must be one. */
static const Candidate *weigh_files(const Fitted *fitted, Candidates *files) {
    const Candidate *best = files->items;
    for (size_t i = 0; i < files->count; i++) {
        Candidate *file = &files->items[i];
        file->odds = weigh(fitted, MODEL_FILE, file->inputs) + USED_BY_FILE_AT_HAND * file->evidence.is_used +
                     BESIDE_FILE_AT_HAND * file->evidence.is_beside;
        if (file->odds > best->odds) best = file;
    }
    return best;
}

static double calibrate(const Fitted *fitted, double share, double presence) {
    share = MAX(share * SHARE_MAX, SHARE_MIN);
    double odds = fitted->of_share * log(share / (1 - share)) + fitted->of_presence * presence + fitted->of_one;
    return 1 / (1 + exp(-odds));
}

/* The file's best hit has all of its probability, and each other as much as it is likely next to that one. */
static void add_hits(Arena *arena, const Fitted *fitted, const Candidate *file, double probability, Hits *out) {
    double *odds = ARENA_NEW(arena, double, file->hits.count);
    double best = -INFINITY;
    for (size_t i = 0; i < file->hits.count; i++) {
        odds[i] = weigh(fitted, MODEL_SYMBOL, file->hits.items[i].inputs);
        best = MAX(best, odds[i]);
    }
    for (size_t i = 0; i < file->hits.count; i++) {
        Hit hit = file->hits.items[i];
        hit.variety = exp(odds[i] - best);
        hit.probability = hit.score = probability * hit.variety;
        vec_push(arena, out, hit);
    }
}

Scored score_candidates(Search *search) {
    Candidates *files = &search->candidates;
    if (!files->count) return (Scored){.is_weak = true};
    const Fitted *fitted = fitted_for(search->query);
    const Candidate *best = weigh_files(fitted, files);
    double presence = weigh(fitted, MODEL_PRESENCE, best->inputs) + fitted->presence_bias;

    /* The rivals are the best and the usual number of others, so that a longer list changes no probability. */
    double total = 1;
    for (size_t i = 0; i < MIN(files->count, USUAL_CANDIDATES); i++) {
        if (&files->items[i] != best) total += exp(files->items[i].odds - best->odds);
    }
    Scored scored = {.is_weak = presence < fitted->weak_below};
    for (size_t i = 0; i < files->count; i++) {
        double share = exp(files->items[i].odds - best->odds) / total;
        add_hits(search->arena, fitted, &files->items[i], calibrate(fitted, share, presence), &scored.hits);
    }
    return scored;
}

const char *score_part_name(Part part) {
    static const char *const NAMES[PARTS] = {
        [PART_WORDS] = "words", [PART_FILE] = "file",     [PART_PATH] = "path",   [PART_NAME_WORDS] = "name_words",
        [PART_NAMED] = "named", [PART_QUOTED] = "quoted", [PART_LINKS] = "links", [PART_HISTORY] = "history",
        [PART_PRIOR] = "prior", [PART_REPEAT] = "repeat",
    };
    return NAMES[part];
}

ScoreParts score_parts(const Query *query, const Hit *hit) {
    const Fitted *fitted = fitted_for(query);
    ScoreParts parts = {0};
    for (size_t i = 0; i < MIN(fitted->row_count, FEATURE_COUNT); i++) {
        /* A feature that can go either way, such as a length, has no zero to measure from. */
        bool is_evidence = FEATURES[i].direction == RAISES || FEATURES[i].part == PART_PRIOR;
        if (is_evidence) parts.of[FEATURES[i].part] += weigh_feature(fitted, MODEL_FILE, hit->file_inputs, i);
    }
    parts.of[PART_PRIOR] = exp(parts.of[PART_PRIOR]);
    parts.of[PART_REPEAT] = hit->variety;

    /* So far the other parts are logarithms of odds. JSON's readers expect them to add up to the score. */
    double raised = 0;
    for (Part part = 0; part < PARTS; part++) raised += score_part_is_factor(part) ? 0 : parts.of[part];
    double left = hit->score / parts.of[PART_PRIOR] / parts.of[PART_REPEAT];
    for (Part part = 0; raised > 0 && part < PARTS; part++) {
        if (!score_part_is_factor(part)) parts.of[part] *= left / raised;
    }
    return parts;
}
