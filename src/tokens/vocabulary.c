#include "tokens/vocabulary.h"

#include "base/hash.h"

static const uint32_t RANK_MASK = VOCABULARY_TOKENS_MAX;

static size_t pair_index(Str bytes) { return (size_t)(uint8_t)bytes.data[0] << 8 | (uint8_t)bytes.data[1]; }

static uint32_t tag_of(uint64_t hash) { return (uint32_t)(hash >> 32) & ~RANK_MASK; }

uint32_t vocabulary_rank(const Vocabulary *vocabulary, Str bytes) {
    if (bytes.len == 2) return vocabulary->pair_ranks[pair_index(bytes)];
    if (bytes.len > vocabulary->longest) return RANK_NONE;
    const uint32_t *slots = vocabulary->rest;
    const uint32_t *offsets = slots + vocabulary->slot_count;
    const char *pool = (const char *)(offsets + vocabulary->token_count + 1);
    uint64_t hash = hash64(bytes);
    for (uint64_t at = hash;; at++) {
        uint32_t slot = slots[at & (vocabulary->slot_count - 1)];
        if (!slot) return RANK_NONE;
        if ((slot & ~RANK_MASK) != tag_of(hash)) continue;
        uint32_t rank = (slot & RANK_MASK) - 1;
        if (str_equal((Str){pool + offsets[rank], offsets[rank + 1] - offsets[rank]}, bytes)) return rank;
    }
}

static void add_token(Vocabulary *vocabulary, Str token, uint32_t rank) {
    vocabulary->longest = MAX(vocabulary->longest, (uint32_t)token.len);
    if (token.len == 2) {
        vocabulary->pair_ranks[pair_index(token)] = rank;
        return;
    }
    uint64_t hash = hash64(token);
    uint64_t at = hash;
    while (vocabulary->rest[at & (vocabulary->slot_count - 1)]) at++;
    vocabulary->rest[at & (vocabulary->slot_count - 1)] = tag_of(hash) | (rank + 1);
}

void vocabulary_build(const StrList *tokens, Buf *out) {
    uint32_t count = (uint32_t)tokens->count;
    uint32_t slot_count = 4;
    /* At most half full: most lookups made while merging are misses. */
    while (slot_count < 2 * count) slot_count *= 2;
    size_t size = sizeof(Vocabulary) + sizeof(uint32_t) * (slot_count + count + 1);
    Arena scratch = {0};
    Vocabulary *vocabulary = arena_array(&scratch, 1, size);
    vocabulary->token_count = count;
    vocabulary->slot_count = slot_count;
    memset(vocabulary->pair_ranks, 0xFF, sizeof vocabulary->pair_ranks);
    uint32_t *offsets = vocabulary->rest + slot_count;
    for (uint32_t rank = 0; rank < count; rank++) {
        add_token(vocabulary, tokens->items[rank], rank);
        offsets[rank + 1] = offsets[rank] + (uint32_t)tokens->items[rank].len;
    }
    buf_add(out, (Str){(const char *)vocabulary, size});
    for (uint32_t rank = 0; rank < count; rank++) buf_add(out, tokens->items[rank]);
    arena_free(&scratch);
}
