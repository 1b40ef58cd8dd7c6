#include "terms/words.h"

#include <utf8proc.h>

#include "base/text/utf8.h"

typedef enum { CHAR_OTHER, CHAR_UNDERSCORE, CHAR_UPPER, CHAR_LOWER, CHAR_DIGIT, CHAR_MARK, CHAR_UNSPACED } CharClass;

typedef struct {
    CharClass class;
    size_t len;
} Char;

/* Thai and Lao, kana, Han, and Hangul: Korean has spaces, but none between a noun and its particle. */
static bool is_unspaced(uint32_t c) {
    return (c >= 0x0E00 && c <= 0x0EFF) || (c >= 0x3040 && c <= 0x30FF) || (c >= 0x3400 && c <= 0x9FFF) ||
           (c >= 0xAC00 && c <= 0xD7A3) || (c >= 0x20000 && c <= 0x3FFFF);
}

static Char wide_char_at(Str text, size_t at) {
    uint32_t c;
    size_t len = utf8_decode(text, at, &c);
    if (!len) return (Char){CHAR_OTHER, 1};
    switch (utf8proc_category((int32_t)c)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT: return (Char){CHAR_UPPER, len};
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO: return (Char){is_unspaced(c) ? CHAR_UNSPACED : CHAR_LOWER, len};
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC: return (Char){CHAR_MARK, len};
    case UTF8PROC_CATEGORY_ND: return (Char){CHAR_DIGIT, len};
    default: return (Char){CHAR_OTHER, len};
    }
}

// clang-format off
#define TEN(class) class, class, class, class, class, class, class, class, class, class
#define LETTERS(class) TEN(class), TEN(class), class, class, class, class, class, class
static const uint8_t ASCII_CLASSES[UINT8_MAX + 1] = {
    ['0'] = TEN(CHAR_DIGIT), ['A'] = LETTERS(CHAR_UPPER), ['_'] = CHAR_UNDERSCORE, ['a'] = LETTERS(CHAR_LOWER)};
// clang-format on

static inline Char char_at(Str text, size_t at) {
    if (at >= text.len) return (Char){CHAR_OTHER, 0};
    uint8_t byte = (uint8_t)text.data[at];
    return byte < 0x80 ? (Char){(CharClass)ASCII_CLASSES[byte], 1} : wide_char_at(text, at);
}

bool words_next_identifier(Str *rest, Str *identifier) {
    Str text = *rest;
    size_t start = 0;
    Char c;
    while ((c = char_at(text, start)).len && c.class == CHAR_OTHER) start += c.len;
    size_t end = start;
    for (; c.class != CHAR_OTHER; c = char_at(text, end)) {
        for (end += c.len; end < text.len && ASCII_CLASSES[(uint8_t)text.data[end]];) end++;
    }
    *identifier = str_slice(text, start, end);
    *rest = str_skip(text, end);
    return end > start;
}

/* Whether the capital that ends at `after` starts a word inside a run of capitals: the H of "HTTPHeader", but not the
 * L of "URLs". */
static bool starts_word_after_acronym(Str text, size_t after) {
    if (char_at(text, after).class != CHAR_LOWER) return false;
    return text.data[after] != 's' || char_at(text, after + 1).class == CHAR_LOWER;
}

static size_t spaced_word_length(Str text) {
    Char first = char_at(text, 0);
    CharClass previous = first.class;
    size_t end = first.len;
    for (Char c; (c = char_at(text, end)).class > CHAR_UNDERSCORE && c.class != CHAR_UNSPACED; end += c.len) {
        if (c.class == CHAR_UPPER && (previous != CHAR_UPPER || starts_word_after_acronym(text, end + c.len))) break;
        if (c.class != CHAR_MARK) previous = c.class;
    }
    return end;
}

bool words_next_part(Str *rest, Str *part) {
    Char first;
    while ((first = char_at(*rest, 0)).len && first.class <= CHAR_UNDERSCORE) *rest = str_skip(*rest, first.len);
    if (!first.len) return false;
    size_t len = spaced_word_length(*rest);
    size_t advance = len;
    if (first.class == CHAR_UNSPACED) {
        Char second = char_at(*rest, first.len);
        len = first.len + (second.class == CHAR_UNSPACED ? second.len : 0);
        advance = char_at(*rest, len).class == CHAR_UNSPACED ? first.len : len;
    }
    *part = str_slice(*rest, 0, len);
    *rest = str_skip(*rest, advance);
    return true;
}

bool words_are_unspaced(Str text) {
    for (Char c; (c = char_at(text, 0)).len; text = str_skip(text, c.len)) {
        if (c.class == CHAR_UNSPACED) return true;
    }
    return false;
}

enum { FILLER_BYTES_MAX = 12 };

static const char FILLER[] =
    "a about above after again all also am an and any are as at be because been before being below between both but by "
    "can could did do does doing done down during each else for from further had has have having he her here hers him "
    "his how i if in into is it its itself just me more most my no nor not now of off on once only or other our out "
    "over own please s same she should so some such t than that the their them then there these they this those "
    "through to too under until up us very via was we were what when where whether which while who whom whose why will "
    "with would you your";

bool words_is_filler(Str word) {
    char lower[FILLER_BYTES_MAX];
    if (word.len > sizeof lower) return false;
    for (size_t i = 0; i < word.len; i++) lower[i] = ascii_lower(word.data[i]);
    return str_among((Str){lower, word.len}, FILLER);
}

bool words_has_identifier(Str text, const char *words) {
    for (Str word; words && words_next_identifier(&text, &word);) {
        if (str_among(word, words)) return true;
    }
    return false;
}
