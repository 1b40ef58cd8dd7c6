#include "data/read/byte_set.h"

#ifdef __x86_64__

#include <immintrin.h>

/* A shuffle looks 32 bytes up in a table of 16 at once, and gives 0 for a byte whose top bit is set. */
__attribute__((target("avx2"))) static uint64_t mask_with_avx2(const ByteSet *set, const char *block) {
    __m256i ascii = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->halves[0]));
    __m256i others = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->halves[1]));
    __m256i powers_of_two = _mm256_set1_epi64x((int64_t)UINT64_C(0x8040201008040201));
    uint64_t mask = 0;
    for (size_t at = 0; at < BYTE_SET_BLOCK; at += sizeof(__m256i)) {
        __m256i bytes = _mm256_loadu_si256((const void *)(block + at));
        __m256i flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(INT8_MIN));
        __m256i entries = _mm256_or_si256(_mm256_shuffle_epi8(ascii, bytes), _mm256_shuffle_epi8(others, flipped));
        __m256i bits =
            _mm256_shuffle_epi8(powers_of_two, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(7)));
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(entries, bits), bits))
                << at;
    }
    return mask;
}

#endif

uint64_t byte_set_mask_portably(const ByteSet *set, Str text) {
    uint64_t mask = UINT64_MAX;
    for (size_t i = MIN(text.len, BYTE_SET_BLOCK); i--;) {
        uint8_t byte = (uint8_t)text.data[i];
        mask = mask << 1 | ((unsigned)set->halves[byte >> 7][byte & 15] >> (byte >> 4 & 7) & 1);
    }
    return mask;
}

uint64_t byte_set_mask(const ByteSet *set, Str text) {
#ifdef __x86_64__
    if (text.len >= BYTE_SET_BLOCK && __builtin_cpu_supports("avx2")) return mask_with_avx2(set, text.data);
#endif
    return byte_set_mask_portably(set, text);
}

size_t byte_set_find(const ByteSet *set, Str text) {
    for (size_t at = 0;; at += BYTE_SET_BLOCK) {
        uint64_t mask = byte_set_mask(set, str_skip(text, at));
        if (mask) return at + (size_t)__builtin_ctzll(mask);
    }
}
