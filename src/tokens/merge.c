/* Merging mostly waits for the vocabulary, which is larger than the processor's near caches. So the pieces of a batch
 * take turns: each asks for the slots that it needs next, and reads them when its turn comes again. */
#include "tokens/merge.h"

enum { SHORT_PIECE = 96, POSITION_BITS = 8, LANES = 4 };

#define NO_JOIN INT32_MAX
#define HOT static inline __attribute__((always_inline))

/* A look-up of the bytes from `from` to `to`, under way. */
typedef struct {
    Packed key;
    const Packed *slot; /* NULL for bytes that do not fit a key */
    uint32_t from;
    uint32_t middle;
    uint32_t to;
} Probe;

/* A short piece, in parts that are each known by their first byte. */
typedef struct {
    Probe probes[2];
    size_t probe_count;
    size_t len;
    size_t *parts;
    /* Of each part to the next: rank above position, so that the least is the one to make. */
    int32_t joins[SHORT_PIECE + LANES];
    uint8_t next[SHORT_PIECE + 1];
    uint8_t previous[SHORT_PIECE + 1];
    char bytes[SHORT_PIECE + sizeof(Packed)];
} Merge;

HOT void ask(const Vocabulary *vocabulary, Merge *merge, uint32_t from, uint32_t middle, uint32_t to) {
    Probe *probe = &merge->probes[merge->probe_count++];
    *probe = (Probe){.from = from, .middle = middle, .to = to};
    if (to - from > PACKED_BYTES_MAX) return;
    probe->key = packed_from_padded(merge->bytes + from, to - from);
    probe->slot = vocabulary_slot(vocabulary, packed_hash(probe->key, vocabulary->seed));
    __builtin_prefetch(probe->slot);
}

HOT uint32_t answer(const Vocabulary *vocabulary, const Merge *merge, const Probe *probe) {
    return probe->slot ? vocabulary_slot_rank(probe->slot, probe->key)
                       : vocabulary_rank(vocabulary, (Str){merge->bytes + probe->from, probe->to - probe->from});
}

/* Signed, because every processor can compare signed words side by side. */
HOT int32_t join_of(const Tokenizer *tokenizer, uint32_t token, size_t from, size_t middle) {
    return (int32_t)(tokenizer_join_rank(tokenizer, token, middle - from) << POSITION_BITS | from);
}

HOT bool is_possible(int32_t join) { return join >> POSITION_BITS != RANK_NONE; }

static void split_into_bytes(const Tokenizer *tokenizer, Merge *merge) {
    size_t len = merge->len;
    for (size_t i = 0; i < len; i++) {
        uint32_t token = tokenizer->vocabulary->pair_ranks[vocabulary_pair_index(merge->bytes + i)];
        merge->joins[i] = join_of(tokenizer, token, i, i + 1);
        merge->next[i] = (uint8_t)(i + 1);
        merge->previous[i + 1] = (uint8_t)i;
    }
    for (size_t i = 0; i < LANES; i++) merge->joins[len - 1 + i] = NO_JOIN;
    merge->probe_count = 0;
    *merge->parts = len;
}

HOT int32_t best_join(const Merge *merge) {
    int32_t best[LANES] = {NO_JOIN, NO_JOIN, NO_JOIN, NO_JOIN};
    for (size_t i = 0; i + 1 < merge->len; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) best[lane] = MIN(best[lane], merge->joins[i + lane]);
    }
    return MIN(MIN(best[0], best[1]), MIN(best[2], best[3]));
}

/* Makes one join. False when there is none to make. */
HOT bool take_turn(const Tokenizer *tokenizer, Merge *merge) {
    const Vocabulary *vocabulary = tokenizer->vocabulary;
    int32_t best = best_join(merge);
    if (!is_possible(best)) return false;
    uint8_t at = (uint8_t)best;
    uint8_t after = merge->next[merge->next[at]];
    merge->joins[at] = merge->joins[merge->next[at]] = NO_JOIN;
    merge->next[at] = after;
    merge->previous[after] = at;
    merge->probe_count = 0;
    --*merge->parts;
    if (after < merge->len) ask(vocabulary, merge, at, after, merge->next[after]);
    if (at) ask(vocabulary, merge, merge->previous[at], at, after);
    return true;
}

HOT void take_answers(const Tokenizer *tokenizer, Merge *merge) {
    for (const Probe *probe = merge->probes; probe < merge->probes + merge->probe_count; probe++) {
        uint32_t token = answer(tokenizer->vocabulary, merge, probe);
        merge->joins[probe->from] = join_of(tokenizer, token, probe->from, probe->middle);
    }
}

static void merge_short(const Tokenizer *tokenizer, Merge *merges, size_t count) {
    Merge *active[MERGE_BATCH_MAX];
    size_t left = 0;
    for (Merge *merge = merges; merge < merges + count; merge++) {
        if (!tokenizer->always_merges && answer(tokenizer->vocabulary, merge, merge->probes) != RANK_NONE) continue;
        split_into_bytes(tokenizer, merge);
        active[left++] = merge;
    }
    while (left) {
        size_t kept = 0;
        for (size_t i = 0; i < left; i++) {
            if (take_turn(tokenizer, active[i])) active[kept++] = active[i];
        }
        for (size_t i = 0; i < kept; i++) take_answers(tokenizer, active[i]);
        left = kept;
    }
}

static Str known_bytes(const Tokenizer *tokenizer, Str piece, Buf *known) {
    known->len = 0;
    for (size_t i = 0; i < piece.len; i++) {
        Str byte = str_slice(piece, i, i + 1);
        if (vocabulary_rank(tokenizer->vocabulary, byte) != RANK_NONE) buf_add(known, byte);
    }
    return buf_str(known);
}

void merge_count(const Tokenizer *tokenizer, const Str *pieces, size_t count, size_t *tokens) {
    Merge merges[MERGE_BATCH_MAX];
    size_t short_count = 0;
    Buf known = {0};
    for (size_t i = 0; i < count; i++) {
        Str piece = tokenizer->lacks_bytes ? known_bytes(tokenizer, pieces[i], &known) : pieces[i];
        tokens[i] = piece.len > 0;
        if (piece.len > SHORT_PIECE) {
            if (!tokenizer->always_merges && vocabulary_rank(tokenizer->vocabulary, piece) != RANK_NONE) continue;
            tokens[i] = merge_count_long(tokenizer, piece);
        } else if (piece.len > 1) {
            Merge *merge = &merges[short_count++];
            merge->len = piece.len;
            merge->parts = &tokens[i];
            merge->probe_count = 0;
            memcpy(merge->bytes, piece.data, piece.len);
            memset(merge->bytes + piece.len, 0, sizeof(Packed));
            ask(tokenizer->vocabulary, merge, 0, 0, (uint32_t)piece.len);
        }
    }
    buf_free(&known);
    merge_short(tokenizer, merges, short_count);
}
