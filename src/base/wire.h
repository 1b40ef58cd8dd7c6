/* Compact records: unsigned LEB128 integers and length-prefixed strings.
 *
 * A Reader never reads past its bytes. On a short or malformed record it sets `failed` and returns zeros from then on,
 * so a decoder checks once, at its end. */
#ifndef BASE_WIRE_H
#define BASE_WIRE_H

#include "base/buf.h"

typedef struct {
    Str rest;
    bool failed;
} Reader;

static inline void wire_put(Buf *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) buf_add_char(out, (char)(value | 0x80));
    buf_add_char(out, (char)value);
}

static inline void wire_put_str(Buf *out, Str s) {
    wire_put(out, s.len);
    buf_add(out, s);
}

static inline uint64_t wire_fail(Reader *in) {
    in->failed = true;
    in->rest.len = 0;
    return 0;
}

static inline uint64_t wire_get(Reader *in) {
    uint64_t value = 0;
    for (unsigned shift = 0; in->rest.len && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*in->rest.data++;
        in->rest.len--;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    return wire_fail(in);
}

/* A number that must be less than `bound`, such as an index. */
static inline uint32_t wire_get_below(Reader *in, uint64_t bound) {
    uint64_t value = wire_get(in);
    return (uint32_t)(value < bound ? value : wire_fail(in));
}

static inline uint32_t wire_get32(Reader *in) { return wire_get_below(in, (uint64_t)UINT32_MAX + 1); }

/* A count of items that each take at least a byte, so that a damaged count cannot ask for much memory. */
static inline size_t wire_get_count(Reader *in) {
    uint64_t count = wire_get(in);
    return (size_t)(count <= in->rest.len ? count : wire_fail(in));
}

/* Points into the Reader's bytes. */
static inline Str wire_get_str(Reader *in) {
    size_t len = wire_get_count(in);
    Str s = str_slice(in->rest, 0, len);
    in->rest = str_skip(in->rest, len);
    return s;
}

#endif
