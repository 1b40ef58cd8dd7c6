/* A tokenizer's byte strings and their ranks, as one block of bytes that needs no loading.
 *
 * The build stores that block for the embedded tokenizers; a tokenizer file gets one at run time. It is in the
 * machine's byte order and never leaves the program. */
#ifndef TOKENS_VOCABULARY_H
#define TOKENS_VOCABULARY_H

#include "base/buf.h"

#define RANK_NONE UINT32_MAX

enum { VOCABULARY_RANK_BITS = 20, VOCABULARY_TOKENS_MAX = (1 << VOCABULARY_RANK_BITS) - 1 };

/* After this header come the slots (a hash tag and rank plus one, or 0), `token_count + 1` offsets, and the bytes. */
typedef struct {
    uint32_t token_count;
    uint32_t slot_count;
    uint32_t longest;
    uint32_t pair_ranks[1 << 16]; /* every two-byte token: each merge starts from these */
    uint32_t rest[];
} Vocabulary;

/* Appends the block for `tokens`, of which there are at most VOCABULARY_TOKENS_MAX. A token's rank is its position. */
void vocabulary_build(const StrList *tokens, Buf *out);

/* RANK_NONE when `bytes` is no token. */
uint32_t vocabulary_rank(const Vocabulary *vocabulary, Str bytes);

#endif
