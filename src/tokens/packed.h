/* A few bytes and a small number in two words, so that a table holds its keys in place and compares them at once. */
#ifndef TOKENS_PACKED_H
#define TOKENS_PACKED_H

#include "base/str.h"
#include "base/text/word.h"

/* From the lowest bit of `head`: 13 bytes padded with zeros, 4 bits of length, and 20 bits of value. */
typedef struct {
    uint64_t head;
    uint64_t tail;
} Packed;

enum { PACKED_BYTES_MAX = 13, PACKED_LENGTH_SHIFT = 40, PACKED_VALUE_SHIFT = 44 };

/* Reads sizeof(Packed) bytes whatever `len` is: a load of fixed size is much quicker than an exact one. */
static inline Packed packed_from_padded(const char *bytes, size_t len) {
    static const uint8_t MASKS[2 * sizeof(Packed)] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                      255, 255, 255, 255, 255, 255, 255, 255};
    const uint8_t *mask = MASKS + sizeof(Packed) - len;
    return (Packed){word_at(bytes) & word_at(mask),
                    (word_at(bytes + 8) & word_at(mask + 8)) | (uint64_t)len << PACKED_LENGTH_SHIFT};
}

static inline Packed packed_from(Str bytes) {
    char padded[sizeof(Packed)] = {0};
    if (bytes.len) memcpy(padded, bytes.data, bytes.len);
    return packed_from_padded(padded, bytes.len);
}

static inline Packed packed_with_value(Packed key, uint64_t value) {
    return (Packed){key.head, key.tail | value << PACKED_VALUE_SHIFT};
}

static inline Packed packed_key(Packed entry) {
    return (Packed){entry.head, entry.tail & ((UINT64_C(1) << PACKED_VALUE_SHIFT) - 1)};
}

static inline uint32_t packed_value(Packed entry) { return (uint32_t)(entry.tail >> PACKED_VALUE_SHIFT); }

static inline bool packed_matches(Packed entry, Packed key) {
    return !((entry.head ^ key.head) | (entry.tail ^ key.tail) << (64 - PACKED_VALUE_SHIFT));
}

#define PACKED_MIXER UINT64_C(0x9E3779B97F4A7C15)

/* Use its high bits. Each odd `seed` gives another function. */
static inline uint64_t packed_hash(Packed key, uint64_t seed) {
    return key.head * seed + key.tail * UINT64_C(0xC2B2AE3D27D4EB4F);
}

#endif
