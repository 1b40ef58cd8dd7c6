#include "code/search/stages/inputs.h"

/* A file with a low prior can have more than the best. */
#define SHARE_MAX 2

static void set_share(float *inputs, size_t feature, float best) {
    if (FEATURES[feature].scale == ABSOLUTE || best <= 0) return;
    inputs[INPUTS_PER_FEATURE * feature + 1] = MIN(inputs_value(inputs, feature) / best, SHARE_MAX);
}

static void measure_level(const Measured *it, Level level, float *inputs) {
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        if (FEATURES[i].level == level) inputs[INPUTS_PER_FEATURE * i] = (float)FEATURES[i].measure(it);
    }
}

static void take_most_of_hits(Candidate *file, size_t feature) {
    float most = 0;
    for (size_t i = 0; i < file->hits.count; i++) most = MAX(most, inputs_value(file->hits.items[i].inputs, feature));
    file->inputs[INPUTS_PER_FEATURE * feature] = most;
    for (size_t i = 0; i < file->hits.count; i++) set_share(file->hits.items[i].inputs, feature, most);
}

static void measure_file(const Search *search, Candidate *file) {
    Measured it = {search->query, &search->words, file, NULL};
    file->inputs = ARENA_NEW(search->arena, float, inputs_count());
    measure_level(&it, OF_QUERY, file->inputs);
    measure_level(&it, OF_FILE, file->inputs);
    for (size_t i = 0; i < file->hits.count; i++) {
        Hit *hit = &file->hits.items[i];
        it.hit = hit;
        hit->inputs = ARENA_NEW(search->arena, float, inputs_count());
        hit->file_inputs = file->inputs;
        measure_level(&it, OF_SYMBOL, hit->inputs);
    }
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
        if (FEATURES[feature].level == OF_SYMBOL) take_most_of_hits(file, feature);
    }
}

void inputs_measure(Search *search) {
    Candidates *files = &search->candidates;
    for (size_t i = 0; i < files->count; i++) measure_file(search, &files->items[i]);
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
        float best = 0;
        for (size_t i = 0; i < files->count; i++)
            best = MAX(best, inputs_value(files->items[i].inputs, feature) * (float)files->items[i].prior);
        for (size_t i = 0; i < files->count; i++) set_share(files->items[i].inputs, feature, best);
    }
}
