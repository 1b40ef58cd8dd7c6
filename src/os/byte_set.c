#include "os/byte_set.h"

#include "os/vectors.h"

#ifdef HAS_VECTORS
USES_VECTORS static uint64_t mask_of_block(const ByteSet *set, const char *bytes) {
    return block_in_set(block_load(bytes), set->halves);
}

/* Passes the whole blocks that have none of the set. */
USES_VECTORS static size_t skip_blocks(const ByteSet *set, Str text) {
    size_t at = 0;
    while (at + BYTE_SET_BLOCK <= text.len && !block_in_set(block_load(text.data + at), set->halves))
        at += BYTE_SET_BLOCK;
    return at;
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
#ifdef HAS_VECTORS
    if (text.len >= BYTE_SET_BLOCK && vectors_are_available()) return mask_of_block(set, text.data);
#endif
    return byte_set_mask_portably(set, text);
}

size_t byte_set_find(const ByteSet *set, Str text) {
    for (size_t at = 0;; at += BYTE_SET_BLOCK) {
        uint64_t mask = byte_set_mask(set, str_skip(text, at));
        if (mask) return at + (size_t)__builtin_ctzll(mask);
    }
}

bool byte_set_occurs(const ByteSet *set, Str text) {
#ifdef HAS_VECTORS
    if (vectors_are_available()) text = str_skip(text, skip_blocks(set, text));
#endif
    return byte_set_find(set, text) < text.len;
}
