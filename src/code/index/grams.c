#include "code/index/grams.h"

#include "base/buf.h"

enum { SHORT_BYTES = GRAM_BYTES_MIN, LONG_BYTES = 6, WINDOW_BYTES = 8, GRAM_BITS = 26, LOOKED_FOR_MAX = 12 };
enum { COLUMN_WORDS = GRAM_ROWS / 8, COLUMN_BITS = GRAM_ROWS * 8 };

_Static_assert((uint64_t)GRAM_WIDTH_MAX *COLUMN_BITS == 1 << GRAM_BITS, "a gram must reach every bit");

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes and bits are numbered from the low end of a word");

/* A filter is halved for as long as no more than this share of its bits would then be set. */
#define FULLEST 0.5

/* The first byte is the lowest. Setting one bit of each makes capitals small, and merges a few marks with others. */
static uint64_t window_at(const char *bytes) {
    uint64_t window;
    memcpy(&window, bytes, sizeof window);
    return window | UINT64_C(0x2020202020202020);
}

static Gram gram_of(uint64_t window, unsigned length) {
    uint64_t run = window & ((UINT64_C(1) << 8 * length) - 1);
    return (Gram)(run * UINT64_C(0x9E3779B97F4A7C15) >> (64 - GRAM_BITS));
}

/* For a place that may be near the end of the text. */
static Gram gram_at(Str text, size_t at, unsigned length) {
    char bytes[WINDOW_BYTES] = {0};
    memcpy(bytes, text.data + at, length);
    return gram_of(window_at(bytes), length);
}

static void add_spread(Arena *arena, Str text, unsigned length, Grams *grams) {
    size_t places = text.len < length ? 0 : text.len - length + 1;
    size_t count = MIN(places, LOOKED_FOR_MAX);
    for (size_t i = 0; i < count; i++) vec_push(arena, grams, gram_at(text, i * places / count, length));
}

Grams grams_to_look_for(Arena *arena, Str text) {
    Grams grams = {0};
    add_spread(arena, text, LONG_BYTES, &grams);
    if (grams.count < LOOKED_FOR_MAX) add_spread(arena, text, SHORT_BYTES, &grams);
    return grams;
}

static void set_bit(uint64_t *words, size_t bit) { words[bit / 64] |= UINT64_C(1) << bit % 64; }

static void add_text(uint64_t *words, size_t width, Str text) {
    size_t mask = width * COLUMN_BITS - 1;
    size_t at = 0;
    for (uint64_t last = 0; at + WINDOW_BYTES <= text.len; at++) {
        uint64_t window = window_at(text.data + at);
        /* In a row of spaces, each write would wait for the one before. */
        if (window == last) continue;
        last = window;
        set_bit(words, gram_of(window, SHORT_BYTES) & mask);
        set_bit(words, gram_of(window, LONG_BYTES) & mask);
    }
    for (; at + SHORT_BYTES <= text.len; at++) {
        set_bit(words, gram_at(text, at, SHORT_BYTES) & mask);
        if (at + LONG_BYTES <= text.len) set_bit(words, gram_at(text, at, LONG_BYTES) & mask);
    }
}

static Str replace_all(Arena *arena, Str text, Str old, char new) {
    Buf out = {0};
    for (size_t at; (at = str_find(text, old)) != STR_NONE; text = str_skip(text, at + old.len)) {
        buf_add(&out, str_slice(text, 0, at));
        buf_add_char(&out, new);
    }
    buf_add(&out, text);
    return buf_finish(&out, arena);
}

/* Where case is ignored, the Kelvin sign matches k, and the long s matches s. No other ASCII letter has such a twin. */
static void add_ascii_twins(Arena *arena, uint64_t *words, size_t width, Str text) {
    Str kelvin = S("\xE2\x84\xAA");
    Str long_s = S("\xC5\xBF");
    if (str_contains(text, kelvin) || str_contains(text, long_s))
        add_text(words, width, replace_all(arena, replace_all(arena, text, kelvin, 'k'), long_s, 's'));
}

/* Lays the second half of the columns over the first, unless that would set too many bits. */
static bool halve(uint64_t *words, size_t width) {
    size_t half = width / 2 * COLUMN_WORDS;
    size_t set = 0;
    for (size_t i = 0; i < half; i++) set += (size_t)__builtin_popcountll(words[i] | words[half + i]);
    if ((double)set > FULLEST * 64 * (double)half) return false;
    for (size_t i = 0; i < half; i++) words[i] |= words[half + i];
    return true;
}

Str grams_filter(Arena *arena, Str text) {
    size_t width = 1;
    while (width * COLUMN_BITS < text.len * 3 / 2 && width < GRAM_WIDTH_MAX) width *= 2;
    uint64_t *words = ARENA_NEW(arena, uint64_t, width * COLUMN_WORDS);
    add_text(words, width, text);
    add_ascii_twins(arena, words, width, text);
    while (width > 1 && halve(words, width)) width /= 2;
    return (Str){(const char *)words, width * GRAM_ROWS};
}

Str grams_full_filter(Arena *arena) { return (Str){memset(arena_bytes(arena, GRAM_ROWS), 0xFF, GRAM_ROWS), GRAM_ROWS}; }
