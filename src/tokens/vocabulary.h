/* A tokenizer's byte strings and their ranks, as one block of bytes that needs no loading.
 *
 * The build stores that block for the embedded tokenizers; a tokenizer file gets one at run time. It is in the
 * machine's byte order and never leaves the program.
 *
 * The table is a perfect hash: a token's hash picks a bucket, and the bucket's pilot was chosen to send each of its
 * tokens to a slot of its own. So a look-up reads one slot, and takes no branch on what it finds there. */
#ifndef TOKENS_VOCABULARY_H
#define TOKENS_VOCABULARY_H

#include "base/buf.h"
#include "tokens/packed.h"

enum { RANK_NONE = 0x7FFFFF, VOCABULARY_TOKENS_MAX = (1 << (64 - PACKED_VALUE_SHIFT)) - 1 };

/* After the slots come the 16-bit pilots, then each token that is too long for a slot, behind its 32-bit length. */
typedef struct {
    uint64_t seed;
    uint32_t token_count;
    uint32_t slot_count;
    uint32_t bucket_count;
    uint32_t longest;
    uint32_t pair_ranks[1 << 16]; /* every two-byte token: each merge starts from these */
    /* A token and its rank. For a long one, its hash and its place in the block stand for its bytes. */
    _Alignas(sizeof(Packed)) Packed slots[];
} Vocabulary;

/* Appends the block for `tokens`, of which there are at most VOCABULARY_TOKENS_MAX. A token's rank is its position. */
void vocabulary_build(const StrList *tokens, Buf *out);

/* RANK_NONE when `bytes` is no token. */
uint32_t vocabulary_rank(const Vocabulary *vocabulary, Str bytes);

/* The rest is in line for the sake of merging, which spends its time here. */

static inline size_t vocabulary_scale(uint64_t hash, uint32_t count) { return (size_t)((hash >> 32) * count >> 32); }

static inline size_t vocabulary_place(const Vocabulary *vocabulary, uint64_t hash, uint16_t pilot) {
    return vocabulary_scale((hash ^ pilot * PACKED_MIXER) * PACKED_MIXER, vocabulary->slot_count);
}

/* The only slot that can hold a token with this hash. */
static inline const Packed *vocabulary_slot(const Vocabulary *vocabulary, uint64_t hash) {
    const uint16_t *pilots = (const uint16_t *)(vocabulary->slots + vocabulary->slot_count);
    uint16_t pilot = pilots[vocabulary_scale(hash, vocabulary->bucket_count)];
    return &vocabulary->slots[vocabulary_place(vocabulary, hash, pilot)];
}

static inline uint32_t vocabulary_slot_rank(const Packed *slot, Packed key) {
    return packed_value(*slot) | (((uint32_t)packed_matches(*slot, key) - 1) & RANK_NONE);
}

static inline size_t vocabulary_pair_index(const char *two) { return (size_t)(uint8_t)two[0] << 8 | (uint8_t)two[1]; }

#endif
