/* Finds any of a set of bytes, 64 bytes of text at a time: with AVX2 or NEON where the processor has it. */
#ifndef OS_BYTE_SET_H
#define OS_BYTE_SET_H

#include "base/str.h"

enum { BYTE_SET_BLOCK = 64 };

/* Empty when zeroed. A byte's top bit picks the half, its low four bits the entry, and the other three the bit. */
typedef struct {
    uint8_t halves[2][16];
} ByteSet;

static inline void byte_set_add(ByteSet *set, char c) {
    uint8_t byte = (uint8_t)c;
    set->halves[byte >> 7][byte & 15] |= (uint8_t)(1U << (byte >> 4 & 7));
}

/* Bit i is set if byte i of `text` is in the set, or is past its end. */
uint64_t byte_set_mask(const ByteSet *set, Str text);
/* The same, with no vector instructions. */
uint64_t byte_set_mask_portably(const ByteSet *set, Str text);

/* The position of the first byte that is in the set; the length of `text` if none is. */
size_t byte_set_find(const ByteSet *set, Str text);
/* Whether any is. It is quicker for a long text that most likely has none. */
bool byte_set_occurs(const ByteSet *set, Str text);

#endif
