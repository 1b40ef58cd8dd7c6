#include "data/encodings/table/gains.h"

#include "base/hash/hash.h"
#include "data/encodings/records.h"

enum {
    SAMPLE_ROWS = 24,
    SAMPLE_KEYS = 256, /* of each row */
    SAMPLE_DEPTH = 3,
    SEEN_SLOTS = 2048,
    /* Costs, in quarters of a token: about a byte each. */
    PER_TOKEN = 4,
    KEY_COST = 2,
    TABLE_COST = 7 * PER_TOKEN,
    BLOCK_COST = 2 * PER_TOKEN,
    LINE_COST = 6,
};

typedef struct {
    uint64_t seen[SEEN_SLOTS]; /* hashes of paths, each seeded by its table, so that none need clearing */
    size_t budget;
    size_t keys;
    size_t repeats;
    size_t saved;
} Sampler;

static void sample_keys(Sampler *sampler, const Json *object, uint64_t path, size_t depth) {
    JSON_EACH (key, object) {
        if (!sampler->budget) return;
        sampler->budget--;
        uint64_t hash = hash64_seeded(json_source(key), path);
        uint64_t *slot = &sampler->seen[hash % SEEN_SLOTS];
        bool is_repeat = *slot == hash;
        *slot = hash;
        sampler->saved += is_repeat ? key->len / 2U + KEY_COST : 0;
        sampler->repeats += is_repeat && depth == 1;
        sampler->keys += depth == 1;
        if (depth < SAMPLE_DEPTH && is_record(key + 1)) sample_keys(sampler, key + 1, hash, depth + 1);
    }
}

static size_t table_gain(Sampler *sampler, const Json *container, size_t position, size_t records) {
    size_t sampled = 0;
    sampler->keys = sampler->repeats = sampler->saved = 0;
    JSON_EACH (child, container) {
        const Json *value = child + (container->type == JSON_OBJECT);
        if (!is_record(value)) continue;
        sampler->budget = SAMPLE_KEYS;
        sample_keys(sampler, value, position, 1);
        if (++sampled == SAMPLE_ROWS) break;
    }
    /* Most keys after the first row's must be repeats. */
    if (!sampled || 2 * sampler->repeats * sampled < sampler->keys * (sampled - 1)) return 0;
    size_t saved = sampler->saved * records / sampled;
    return saved > TABLE_COST ? saved - TABLE_COST : 0;
}

static size_t container_gain(const Gains *gains, Sampler *sampler, const Json *container) {
    size_t count = 0;
    size_t records = 0;
    size_t inside = 0;
    JSON_EACH (child, container) {
        const Json *value = child + (container->type == JSON_OBJECT);
        count++;
        records += is_record(value);
        inside += gain_of(gains, value) * PER_TOKEN;
    }
    size_t lines = BLOCK_COST + count * LINE_COST;
    size_t as_outline = inside > lines ? inside - lines : 0;
    if (records < 2 || 2 * records <= count) return as_outline;
    size_t as_table = table_gain(sampler, container, (size_t)(container - gains->root), records);
    return MAX(as_table, as_outline);
}

Gains gains_estimate(Arena *arena, const Json *root) {
    Gains gains = {root, ARENA_NEW(arena, uint16_t, root->span)};
    Sampler *sampler = ARENA_NEW(arena, Sampler, 1);
    for (size_t i = root->span; i--;) {
        if (root[i].span == 1) continue;
        size_t tokens = container_gain(&gains, sampler, &root[i]) / PER_TOKEN;
        gains.tokens[i] = (uint16_t)MIN(tokens, UINT16_MAX);
    }
    return gains;
}
