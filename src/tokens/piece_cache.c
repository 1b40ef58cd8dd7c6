#include "tokens/piece_cache.h"

#include <stdlib.h>

#include "base/hash/hash.h"
#include "tokens/merge.h"

enum {
    BITS_MIN = 2,
    FIRST_BITS_MAX = 12,
    BITS_MAX = 15, /* 512 KB: a larger table is no quicker, as it waits longer for memory */
    GROWTH_BITS = 2,
    TEXT_BYTES_PER_ENTRY = 8,
    LONG_FEWER_BITS = 4, /* there is one long entry for 16 short ones */
    LONG_BYTES_MAX = 94,
    WAITING = 128, /* in place of a count: this plus the piece's position in the queue */
    GROUP = 64,
    LINE_BYTES = 64, /* of the processor's cache */
};

typedef struct {
    uint8_t len;
    uint8_t tokens;
    char bytes[LONG_BYTES_MAX];
} LongEntry;

struct PieceCache {
    const Tokenizer *tokenizer;
    unsigned bits;
    size_t added; /* since the tables last grew */
    void *memory;
    Packed *entries; /* a piece is at its home, or was pushed from there to the other entry of that pair */
    LongEntry *long_entries;
};

static size_t long_entry_count(unsigned bits) { return (((size_t)1 << bits) >> LONG_FEWER_BITS) + 1; }

static void allocate(PieceCache *cache, unsigned bits) {
    cache->bits = bits;
    cache->added = 0;
    /* Not memory_zeroed: a fresh page that is read before it is written faults twice. */
    size_t size = (sizeof(Packed) << bits) + long_entry_count(bits) * sizeof(LongEntry);
    char *memory = cache->memory = memory_resize(NULL, size + LINE_BYTES, 1);
    cache->entries = memset(memory + (-(uintptr_t)memory % LINE_BYTES), 0, size);
    cache->long_entries = (LongEntry *)(cache->entries + ((size_t)1 << bits));
}

PieceCache *piece_cache_new(const Tokenizer *tokenizer, size_t bytes) {
    PieceCache *cache = memory_zeroed(1, sizeof *cache);
    unsigned bits = BITS_MIN;
    while (bits < FIRST_BITS_MAX && (size_t)TEXT_BYTES_PER_ENTRY << bits < bytes) bits++;
    cache->tokenizer = tokenizer;
    allocate(cache, bits);
    return cache;
}

void piece_cache_free(PieceCache *cache) {
    if (!cache) return;
    free(cache->memory);
    free(cache);
}

static inline size_t home_of(Packed key, unsigned bits) { return packed_hash(key, PACKED_MIXER) >> (64 - bits); }

static inline void put(Packed *entries, size_t home, Packed entry) {
    if (entries[home].tail) entries[home ^ 1] = entries[home];
    entries[home] = entry;
}

static LongEntry *long_entry_of(const PieceCache *cache, Str piece) {
    return &cache->long_entries[vocabulary_scale(hash64(piece), (uint32_t)long_entry_count(cache->bits))];
}

static void grow(PieceCache *cache) {
    PieceCache old = *cache;
    allocate(cache, MIN(old.bits + GROWTH_BITS, BITS_MAX));
    for (const Packed *entry = old.entries; entry < old.entries + ((size_t)1 << old.bits); entry++) {
        if (entry->tail) put(cache->entries, home_of(packed_key(*entry), cache->bits), *entry);
    }
    for (const LongEntry *entry = old.long_entries; entry < old.long_entries + long_entry_count(old.bits); entry++) {
        if (entry->len) *long_entry_of(cache, (Str){entry->bytes, entry->len}) = *entry;
    }
    free(old.memory);
}

/* The pieces that the cache lacks, waiting to be merged together. */
typedef struct {
    PieceCache *cache;
    size_t total; /* tokens so far */
    size_t count;
    Str pieces[MERGE_BATCH_MAX];
    size_t uses[MERGE_BATCH_MAX];
    Packed keys[MERGE_BATCH_MAX];             /* of a short piece; otherwise zero */
    LongEntry *long_entries[MERGE_BATCH_MAX]; /* of a long piece; otherwise NULL */
} Queue;

/* A later piece may have taken the entry meanwhile. */
static void remember(Queue *queue, size_t position, size_t tokens) {
    Packed key = queue->keys[position];
    LongEntry *entry = queue->long_entries[position];
    if (entry && entry->tokens == WAITING + position) entry->tokens = (uint8_t)tokens;
    if (!key.tail) return;
    Packed *pair = &queue->cache->entries[home_of(key, queue->cache->bits) & ~(size_t)1];
    for (size_t i = 0; i < 2; i++) {
        if (packed_matches(pair[i], key)) pair[i] = packed_with_value(key, tokens);
    }
}

static void flush(Queue *queue) {
    size_t tokens[MERGE_BATCH_MAX];
    merge_count(queue->cache->tokenizer, queue->pieces, queue->count, tokens);
    for (size_t i = 0; i < queue->count; i++) {
        queue->total += queue->uses[i] * tokens[i];
        remember(queue, i, tokens[i]);
    }
    queue->cache->added += queue->count;
    queue->count = 0;
}

static size_t enqueue(Queue *queue, Str piece, Packed key, LongEntry *entry) {
    queue->pieces[queue->count] = piece;
    queue->uses[queue->count] = 0;
    queue->keys[queue->count] = key;
    queue->long_entries[queue->count] = entry;
    return WAITING + queue->count++;
}

/* These two give a count, or a place in the queue. */

static size_t find_long(Queue *queue, Str piece) {
    if (piece.len > LONG_BYTES_MAX) return enqueue(queue, piece, (Packed){0}, NULL);
    LongEntry *entry = long_entry_of(queue->cache, piece);
    if (!str_equal((Str){entry->bytes, entry->len}, piece)) {
        entry->len = (uint8_t)piece.len;
        entry->tokens = (uint8_t)enqueue(queue, piece, (Packed){0}, entry);
        memcpy(entry->bytes, piece.data, piece.len);
    }
    return entry->tokens;
}

static size_t find_short(Queue *queue, Str piece, bool is_padded) {
    Packed key = is_padded ? packed_from_padded(piece.data, piece.len) : packed_from(piece);
    Packed *entries = queue->cache->entries;
    size_t home = home_of(key, queue->cache->bits);
    if (packed_matches(entries[home], key)) return packed_value(entries[home]);
    Packed entry = entries[home ^ 1];
    if (!packed_matches(entry, key)) entry = packed_with_value(key, enqueue(queue, piece, key, NULL));
    put(entries, home, entry);
    return packed_value(entry);
}

static void add_piece(Queue *queue, Str text, const size_t *bounds) {
    Str piece = {text.data + bounds[0], bounds[1] - bounds[0]};
    size_t found = piece.len > PACKED_BYTES_MAX ? find_long(queue, piece)
                                                : find_short(queue, piece, text.len - bounds[0] >= sizeof(Packed));
    if (found < WAITING) {
        queue->total += found;
        return;
    }
    queue->uses[found - WAITING]++;
    if (queue->count == MERGE_BATCH_MAX) flush(queue);
}

/* Adds up those of at most GROUP pieces that are at home, and returns a bit for each of the others. It takes no branch
 * on what it finds and stores nothing, so the processor can wait for many entries at once. */
__attribute__((noinline)) static uint64_t add_at_home(const PieceCache *cache, const char *text, const size_t *bounds,
                                                      size_t count, size_t *total) {
    const Packed *entries = cache->entries;
    unsigned bits = cache->bits;
    uint64_t missed = 0;
    size_t sum = 0;
    for (size_t end = bounds[count]; count--; end = bounds[count]) {
        /* A longer piece gets a length that no entry has. */
        Packed key = packed_from_padded(text + bounds[count], MIN(end - bounds[count], PACKED_BYTES_MAX + 1));
        Packed entry = entries[home_of(key, bits)];
        uint64_t miss = !packed_matches(entry, key);
        sum += packed_value(entry) & (miss - 1);
        missed = 2 * missed + miss;
    }
    *total += sum;
    return missed;
}

size_t piece_cache_count(PieceCache *cache, Str text, const Pieces *pieces) {
    const size_t *bounds = pieces->bounds;
    uint64_t missed[PIECES_MAX / GROUP];
    Queue queue;
    queue.cache = cache;
    queue.total = queue.count = 0;
    size_t padded = pieces->count;
    while (padded && text.len - bounds[padded - 1] < sizeof(Packed)) padded--;
    /* No entry may be WAITING during this pass, so the misses come after it. */
    for (size_t i = 0; i < padded; i += GROUP) {
        missed[i / GROUP] = add_at_home(cache, text.data, bounds + i, MIN(padded - i, GROUP), &queue.total);
    }
    for (size_t i = 0; i < padded; i += GROUP) {
        for (uint64_t left = missed[i / GROUP]; left; left &= left - 1) {
            add_piece(&queue, text, bounds + i + __builtin_ctzll(left));
        }
    }
    for (size_t i = padded; i < pieces->count; i++) add_piece(&queue, text, bounds + i);
    flush(&queue);
    if (cache->bits < BITS_MAX && 2 * cache->added > (size_t)1 << cache->bits) grow(cache);
    return queue.total;
}
