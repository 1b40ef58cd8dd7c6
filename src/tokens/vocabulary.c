#include "tokens/vocabulary.h"

#include "base/hash/hash.h"

enum { TOKENS_PER_BUCKET = 3, TOKENS_PER_SPARE_SLOT = 8, SPARE_SLOTS_MIN = 16 };

/* A length that no packed token has. */
#define LONG_MARK ((uint64_t)(PACKED_BYTES_MAX + 1) << PACKED_LENGTH_SHIFT)

static uint64_t hash_of(const Vocabulary *vocabulary, Str bytes) {
    return bytes.len > PACKED_BYTES_MAX ? hash64_seeded(bytes, vocabulary->seed)
                                        : packed_hash(packed_from(bytes), vocabulary->seed);
}

uint32_t vocabulary_rank(const Vocabulary *vocabulary, Str bytes) {
    if (!bytes.len || bytes.len > vocabulary->longest) return RANK_NONE;
    if (bytes.len == 2) return vocabulary->pair_ranks[vocabulary_pair_index(bytes.data)];
    if (bytes.len <= PACKED_BYTES_MAX) {
        Packed key = packed_from(bytes);
        return vocabulary_slot_rank(vocabulary_slot(vocabulary, packed_hash(key, vocabulary->seed)), key);
    }
    uint64_t hash = hash_of(vocabulary, bytes);
    Packed slot = *vocabulary_slot(vocabulary, hash);
    if (slot.head != hash || packed_key(slot).tail < LONG_MARK) return RANK_NONE;
    const char *stored = (const char *)vocabulary + (packed_key(slot).tail - LONG_MARK);
    uint32_t len;
    memcpy(&len, stored, sizeof len);
    return str_equal((Str){stored + sizeof len, len}, bytes) ? packed_value(slot) : RANK_NONE;
}

typedef struct Member Member;

struct Member {
    Str token;
    uint64_t hash;
    size_t place;
    Member *next; /* in its bucket */
};

typedef struct {
    Member *first;
    size_t size;
} Bucket;

typedef struct {
    Vocabulary *vocabulary;
    Member *members; /* by rank; one that repeats another has no token */
    Bucket *buckets;
    bool *taken; /* for each slot */
} Builder;

/* Returns the size of the largest. */
static size_t fill_buckets(Builder *builder, const StrList *tokens) {
    size_t largest = 0;
    for (size_t rank = 0; rank < tokens->count; rank++) {
        Str token = tokens->items[rank];
        uint64_t hash = hash_of(builder->vocabulary, token);
        Bucket *bucket = &builder->buckets[vocabulary_scale(hash, builder->vocabulary->bucket_count)];
        const Member *same = bucket->first;
        while (same && (same->hash != hash || !str_equal(same->token, token))) same = same->next;
        if (same || !token.len) continue;
        builder->members[rank] = (Member){.token = token, .hash = hash, .next = bucket->first};
        *bucket = (Bucket){&builder->members[rank], bucket->size + 1};
        largest = MAX(largest, bucket->size);
    }
    return largest;
}

/* Takes a slot for every member, or for none. */
static bool take_slots(Builder *builder, const Bucket *bucket, uint16_t pilot) {
    Member *member = bucket->first;
    for (; member; member = member->next) {
        member->place = vocabulary_place(builder->vocabulary, member->hash, pilot);
        if (builder->taken[member->place]) break;
        builder->taken[member->place] = true;
    }
    if (!member) return true;
    for (const Member *undone = bucket->first; undone != member; undone = undone->next) {
        builder->taken[undone->place] = false;
    }
    return false;
}

/* Large buckets go first, while there is most room. False if the seed leaves some bucket with no pilot. */
static bool choose_pilots(Builder *builder, const StrList *tokens) {
    Vocabulary *vocabulary = builder->vocabulary;
    uint16_t *pilots = (uint16_t *)(vocabulary->slots + vocabulary->slot_count);
    for (size_t size = fill_buckets(builder, tokens); size; size--) {
        for (size_t i = 0; i < vocabulary->bucket_count; i++) {
            if (builder->buckets[i].size != size) continue;
            for (pilots[i] = 0; !take_slots(builder, &builder->buckets[i], pilots[i]); pilots[i]++) {
                if (pilots[i] == UINT16_MAX) return false;
            }
        }
    }
    return true;
}

/* `pool` will start at `pool_place` in the block. */
static void store(Vocabulary *vocabulary, const Member *member, uint32_t rank, Buf *pool, size_t pool_place) {
    uint32_t len = (uint32_t)member->token.len;
    Packed key = {member->hash, LONG_MARK + pool_place + pool->len};
    if (len <= PACKED_BYTES_MAX) {
        key = packed_from(member->token);
    } else {
        buf_add(pool, (Str){(const char *)&len, sizeof len});
        buf_add(pool, member->token);
    }
    vocabulary->slots[member->place] = packed_with_value(key, rank);
    vocabulary->longest = MAX(vocabulary->longest, len);
    if (len == 2) vocabulary->pair_ranks[vocabulary_pair_index(member->token.data)] = rank;
}

void vocabulary_build(const StrList *tokens, Buf *out) {
    uint32_t count = (uint32_t)tokens->count;
    uint32_t slot_count = count + count / TOKENS_PER_SPARE_SLOT + SPARE_SLOTS_MIN;
    uint32_t bucket_count = count / TOKENS_PER_BUCKET + 1;
    size_t size = sizeof(Vocabulary) + slot_count * sizeof(Packed) + bucket_count * sizeof(uint16_t);
    Arena scratch = {0};
    Builder builder;
    uint64_t seed = 1;
    do {
        arena_free(&scratch);
        builder = (Builder){arena_array(&scratch, 1, size), ARENA_NEW(&scratch, Member, count),
                            ARENA_NEW(&scratch, Bucket, bucket_count), ARENA_NEW(&scratch, bool, slot_count)};
        builder.vocabulary->seed = seed *= PACKED_MIXER;
        builder.vocabulary->token_count = count;
        builder.vocabulary->slot_count = slot_count;
        builder.vocabulary->bucket_count = bucket_count;
    } while (!choose_pilots(&builder, tokens));
    Vocabulary *vocabulary = builder.vocabulary;
    Buf pool = {0};
    for (size_t i = 0; i < COUNT_OF(vocabulary->pair_ranks); i++) vocabulary->pair_ranks[i] = RANK_NONE;
    for (uint32_t rank = 0; rank < count; rank++) {
        if (builder.members[rank].token.len) store(vocabulary, &builder.members[rank], rank, &pool, size);
    }
    buf_add(out, (Str){(const char *)vocabulary, size});
    buf_add(out, buf_str(&pool));
    buf_free(&pool);
    arena_free(&scratch);
}
