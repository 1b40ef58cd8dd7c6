#include "tokens/split.h"

#include "base/text/utf8.h"
#include "tokens/blocks.h"
#include "tokens/classes.h"

enum {
    LETTER = CLASS_UPPER | CLASS_LOWER | CLASS_CASELESS,
    EITHER_CASE = CLASS_CASELESS | CLASS_MARK,
    SPACE = CLASS_NEWLINE | CLASS_BLANK,
    PUNCTUATION = CLASS_SYMBOL | CLASS_MARK,
    BEFORE_WORD = PUNCTUATION | CLASS_BLANK,
};

#define HOT static inline __attribute__((always_inline))

/* A character: its class, and where the next one starts. The end of the text has no class. */
typedef struct {
    unsigned class;
    const char *next;
} Char;

static Char wide_char_at(const char *at, const char *end) {
    uint32_t c;
    size_t len = utf8_decode((Str){at, (size_t)(end - at)}, 0, &c);
    if (!len) return (Char){CLASS_SYMBOL, at + 1};
    uint8_t page = CHARACTER_CLASSES.page_of[c / CLASS_PAGE_SIZE];
    return (Char){CHARACTER_CLASSES.pages[page][c % CLASS_PAGE_SIZE], at + len};
}

HOT Char char_at(const char *at, const char *end) {
    if (at == end) return (Char){0, at};
    uint8_t byte = (uint8_t)*at;
    return __builtin_expect(byte < 0x80, 1) ? (Char){CHARACTER_CLASSES.pages[0][byte], at + 1} : wide_char_at(at, end);
}

HOT const char *skip_run(const char *at, const char *end, unsigned classes) {
    for (Char c; (c = char_at(at, end)).class & classes;) at = c.next;
    return at;
}

HOT const char *skip_digits(const char *at, const char *end, size_t most) {
    for (Char c; most && (c = char_at(at, end)).class == CLASS_NUMBER; most--) at = c.next;
    return at;
}

HOT const char *skip_line_ends(const char *at, const char *end, bool and_slashes) {
    while (at < end && (*at == '\n' || *at == '\r' || (and_slashes && *at == '/'))) at++;
    return at;
}

/* 's|'t|'re|'ve|'m|'ll|'d, from an apostrophe. Unicode folds the long s into s. */
static const char *after_apostrophe(const char *at, const char *end, bool any_case) {
    static const char ENDINGS[][3] = {"s", "t", "re", "ve", "m", "ll", "d", "\xC5\xBF"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS) - !any_case; i++) {
        Str ending = str_from(ENDINGS[i]);
        Str found = str_slice((Str){at, (size_t)(end - at)}, 1, 1 + ending.len);
        if (any_case ? str_equal_caseless(found, ending) : str_equal(found, ending)) return at + 1 + ending.len;
    }
    return at;
}

HOT const char *skip_contraction(const char *at, const char *end, bool any_case) {
    return at < end && *at == '\'' ? after_apostrophe(at, end, any_case) : at;
}

/* \s*[\r\n]+|\s+(?!\S)|\s+ */
HOT const char *space_piece(const SplitRules *rules, const char *start, const char *end) {
    const char *after_newline = NULL;
    const char *last = start;
    const char *at = start;
    Char c;
    for (; (c = char_at(at, end)).class & SPACE; at = c.next) {
        last = at;
        if (c.class == CLASS_NEWLINE) after_newline = c.next;
    }
    bool is_tail = at == end || (rules->digits_apart && c.class == CLASS_NUMBER);
    if (after_newline && rules->family != SPLIT_GPT2 && !(is_tail && rules->whole_tail)) return after_newline;
    return is_tail || last == start ? at : last;
}

/* UPPER*LOWER+|UPPER+, where caseless letters and marks are both. `capitals` allows the second form. */
HOT const char *skip_cased_word(const char *start, const char *end, bool capitals) {
    const char *after_caseless = NULL;
    const char *at = start;
    Char c;
    for (; (c = char_at(at, end)).class & (CLASS_UPPER | EITHER_CASE); at = c.next) {
        if (c.class != CLASS_UPPER) after_caseless = c.next;
    }
    if (c.class == CLASS_LOWER) return skip_run(c.next, end, CLASS_LOWER | EITHER_CASE);
    if (after_caseless) return after_caseless;
    return capitals ? at : start;
}

HOT const char *o200k_piece(const SplitRules *rules, const char *at, const char *end) {
    Char first = char_at(at, end);
    if (first.class == CLASS_NUMBER) return skip_digits(first.next, end, rules->digits_max - 1);
    const char *word = at;
    if (!(first.class & LETTER)) {
        Char second = char_at(first.next, end);
        if (first.class != CLASS_MARK && !(first.class & BEFORE_WORD && second.class & (LETTER | CLASS_MARK))) {
            if (first.class != CLASS_SYMBOL && !(*at == ' ' && second.class == CLASS_SYMBOL)) {
                return space_piece(rules, at, end);
            }
            return skip_line_ends(skip_run(first.next, end, PUNCTUATION), end, true);
        }
        word = first.next;
    }
    /* A mark is a whole word by the first form, which is tried before capitals are. */
    const char *after = skip_cased_word(word, end, first.class != CLASS_MARK);
    return rules->contractions ? skip_contraction(after, end, true) : after;
}

HOT const char *cl100k_piece(const SplitRules *rules, const char *at, const char *end) {
    unsigned letters = rules->marks_in_words ? LETTER | CLASS_MARK : LETTER;
    unsigned punctuation = PUNCTUATION & ~letters;
    Char first = char_at(at, end);
    if (first.class == CLASS_NUMBER) return skip_digits(first.next, end, rules->digits_max - 1);
    if (first.class & letters) return skip_run(first.next, end, letters);
    const char *after = skip_contraction(at, end, true);
    if (after != at) return after;
    Char second = char_at(first.next, end);
    if (first.class & BEFORE_WORD && second.class & letters) return skip_run(second.next, end, letters);
    if (first.class & punctuation || (*at == ' ' && second.class & punctuation)) {
        return skip_line_ends(skip_run(first.next, end, punctuation), end, false);
    }
    return space_piece(rules, at, end);
}

static const char *gpt2_piece(const SplitRules *rules, const char *at, const char *end) {
    const char *after = skip_contraction(at, end, false);
    if (after != at) return after;
    bool spaced = *at == ' ';
    Char first = char_at(at + spaced, end);
    if (first.class & LETTER) return skip_run(first.next, end, LETTER);
    if (first.class & PUNCTUATION) return skip_run(first.next, end, PUNCTUATION);
    if (first.class == CLASS_NUMBER && !(spaced && rules->digits_apart)) {
        return skip_digits(first.next, end, rules->digits_max - 1);
    }
    return space_piece(rules, at, end);
}

size_t split_leading_space(Str text) { return (size_t)(skip_run(text.data, text.data + text.len, SPACE) - text.data); }

size_t split_trailing_space(Str text) {
    const char *end = text.data + text.len;
    const char *after_last = text.data;
    for (Char c = char_at(text.data, end); c.class; c = char_at(c.next, end)) {
        if (!(c.class & SPACE)) after_last = c.next;
    }
    return (size_t)(end - after_last);
}

size_t split_seam(Str text, size_t from) {
    for (size_t at = MAX(from, 1); at < text.len; at++) {
        char c = text.data[at];
        if (ascii_is_alnum(text.data[at - 1]) && (uint8_t)c < 0x80 && !ascii_is_alnum(c) && c != '\'') return at;
    }
    return text.len;
}

static inline const char *end_of_piece(const SplitRules *rules, const char *at, const char *end) {
    if (rules->family == SPLIT_O200K) return o200k_piece(rules, at, end);
    if (rules->family == SPLIT_CL100K) return cl100k_piece(rules, at, end);
    return gpt2_piece(rules, at, end);
}

/* A block adds fewer pieces than it has bytes and never reaches the end, so there is always one more to take here. */
static void split(SplitRules rules, Str text, bool by_blocks, Pieces *out) {
    const char *end = text.data + text.len;
    out->count = out->bounds[0] = 0;
    while (out->count + BLOCK_BYTES <= PIECES_MAX && out->bounds[out->count] < text.len) {
        const char *at = text.data + out->bounds[out->count];
        if (by_blocks && end - at >= BLOCK_BYTES && !((at[0] | at[1]) & 0x80)) {
            blocks_split(&rules, text, out);
            at = text.data + out->bounds[out->count];
        }
        out->bounds[++out->count] = (size_t)(end_of_piece(&rules, at, end) - text.data);
    }
}

void split_pieces(const SplitRules *rules, Str text, Pieces *out) { split(*rules, text, blocks_can_split(rules), out); }

void split_pieces_portably(const SplitRules *rules, Str text, Pieces *out) { split(*rules, text, false, out); }
