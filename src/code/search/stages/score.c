#include "code/search/stages/score.h"

enum { FRAMES_PINNED = 3 };

const char *score_part_name(Part part) {
    static const char *const NAMES[PARTS] = {
        [PART_WORDS] = "words", [PART_FILE] = "file",     [PART_PATH] = "path",   [PART_NAME_WORDS] = "name_words",
        [PART_NAMED] = "named", [PART_QUOTED] = "quoted", [PART_PRIOR] = "prior", [PART_REPEAT] = "repeat",
    };
    return NAMES[part];
}

ScoreParts score_parts(const Hit *hit) {
    ScoreParts parts = {{[PART_PRIOR] = 1, [PART_REPEAT] = hit->variety}};
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        Part part = FEATURES[i].part;
        if (score_part_is_factor(part)) {
            parts.of[part] *= hit->features[i];
        } else {
            parts.of[part] += FEATURES[i].weight * hit->features[i];
        }
    }
    return parts;
}

double score_of(const Hit *hit) {
    ScoreParts parts = score_parts(hit);
    double sum = 0;
    double factor = 1;
    for (Part part = 0; part < PARTS; part++) {
        if (score_part_is_factor(part)) {
            factor *= parts.of[part];
        } else {
            sum += parts.of[part];
        }
    }
    return sum * factor;
}

double score_of_unread_file(const Search *search, Node file) {
    Hit hit = {.node = file};
    double sum = words_of_file(&search->words, file)->best_symbol / search->best_symbol;
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        if (FEATURES[i].picks_files) sum += FEATURES[i].weight * FEATURES[i].measure(search, &hit);
    }
    return sum;
}

/* Lower leads. */
static size_t pinned_place(const Hit *hit) {
    size_t frame = hit->evidence.frame;
    bool is_pinned = frame && frame <= FRAMES_PINNED;
    return is_pinned ? frame : SIZE_MAX;
}

static int best_first(const void *left, const void *right) {
    const Hit *a = left;
    const Hit *b = right;
    if (pinned_place(a) != pinned_place(b)) return COMPARE(pinned_place(a), pinned_place(b));
    if (a->score != b->score) return COMPARE(b->score, a->score);
    return COMPARE(node_key(a->node), node_key(b->node));
}

void score_sort(Hits *hits) { vec_sort(hits, best_first); }
