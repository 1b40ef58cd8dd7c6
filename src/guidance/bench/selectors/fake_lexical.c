/* context-control's stand-in for a model: word overlap, plus jitter from a hash. Every constant here is part of that
 * contract, so that the two programs agree trial for trial. */
#include "guidance/bench/selectors/fake_lexical.h"

#include <math.h>

#include "base/buf.h"
#include "base/text/utf8.h"
#include "guidance/bench/selector.h"

#define STOP_WORDS "and the for with that this our"
#define THRESHOLD 0.18
#define JITTER_WIDTH 0.24
#define FNV_OFFSET UINT32_C(2166136261)
#define FNV_PRIME UINT32_C(16777619)

enum { WORD_LENGTH_MIN = 3, JITTER_STEPS = 10000 };

typedef VEC(size_t) WordNumbers;

typedef struct {
    const Catalog *catalog;
    Map vocabulary;     /* from each item's word to its number */
    WordNumbers *words; /* of each item, repeats kept */
} Lexical;

/* JavaScript lowers two characters outside ASCII into it: the kelvin sign, and İ, which leaves its dot behind. */
static Str lower(Arena *arena, Str text) {
    Buf out = {0};
    while (text.len) {
        size_t used = 1;
        if (str_starts(text, S("\u212A"))) {
            buf_add_char(&out, 'k');
            used = strlen("\u212A");
        } else if (str_starts(text, S("\u0130"))) {
            buf_add(&out, S("i "));
        } else {
            buf_add_char(&out, (char)(ascii_is_alnum(text.data[0]) ? ascii_lower(text.data[0]) : ' '));
        }
        text = str_skip(text, used);
    }
    return buf_finish(&out, arena);
}

static bool next_word(Str *lowered, Str *word) {
    while (str_next(lowered, ' ', word)) {
        if (word->len >= WORD_LENGTH_MIN && !str_among(*word, STOP_WORDS)) return true;
    }
    return false;
}

/* FNV-1a over the first UTF-16 unit of each character. */
static uint32_t hash_text(uint32_t hash, Str text) {
    for (size_t at = 0; at < text.len;) {
        uint32_t c = (uint8_t)text.data[at];
        size_t len = c < 0x80 ? 1 : utf8_decode(text, at, &c);
        if (!len) c = UTF8_REPLACEMENT;
        hash = (hash ^ (c < 0x10000 ? c : 0xD800 + ((c - 0x10000) >> 10))) * FNV_PRIME;
        at += MAX(len, 1);
    }
    return hash;
}

/* A NUL stands between the parts, and hashing one is a bare multiplication. */
static double jitter_after(uint32_t ask_hash, Str id, Str trial) {
    uint32_t hash = hash_text(hash_text(ask_hash * FNV_PRIME, id) * FNV_PRIME, trial);
    return (double)(hash % JITTER_STEPS) / JITTER_STEPS;
}

double fake_lexical_jitter(Arena *arena, Str ask, Str id, size_t trial) {
    return jitter_after(hash_text(FNV_OFFSET, ask), id, str_format(arena, "%zu", trial));
}

static bool open_lexical(Arena *arena, const Catalog *catalog, const SelectorOptions *options, Selector *out,
                         Error *err) {
    (void)options, (void)err;
    Lexical *lexical = ARENA_NEW(arena, Lexical, 1);
    *lexical = (Lexical){.catalog = catalog, .words = ARENA_NEW(arena, WordNumbers, catalog->items.count)};
    for (size_t i = 0; i < catalog->items.count; i++) {
        const Item *item = &catalog->items.items[i];
        if (!item_is_listed(item)) continue;
        Str text = lower(
            arena, str_format(arena, "%.*s %.*s %.*s", STR_ARG(item->id), STR_ARG(item->kind), STR_ARG(item->shown)));
        for (Str word; next_word(&text, &word);) {
            map_add(arena, &lexical->vocabulary, word, lexical->vocabulary.entries.count);
            vec_push(arena, &lexical->words[i], map_get(&lexical->vocabulary, word, 0));
        }
    }
    out->state = lexical;
    return true;
}

static Answer select_lexical(void *state, Arena *arena, const Question *question) {
    const Lexical *lexical = state;
    size_t unknown = lexical->vocabulary.entries.count;
    bool *asked = ARENA_NEW(arena, bool, unknown + 1);
    Str text = lower(arena, question->ask);
    for (Str word; next_word(&text, &word);) asked[map_get(&lexical->vocabulary, word, unknown)] = true;

    uint32_t ask_hash = hash_text(FNV_OFFSET, question->ask);
    Str trial = str_format(arena, "%zu", question->trial);
    Answer answer = {0};
    for (size_t i = 0; i < lexical->catalog->items.count; i++) {
        const WordNumbers *words = &lexical->words[i];
        if (!words->count) continue;
        size_t hits = 0;
        for (size_t w = 0; w < words->count; w++) hits += asked[words->items[w]];
        Str id = lexical->catalog->items.items[i].id;
        double noise = (jitter_after(ask_hash, id, trial) - 0.5) * JITTER_WIDTH;
        if ((double)hits / sqrt((double)words->count) + noise > THRESHOLD) vec_push(arena, &answer.ids, id);
    }
    answer.status = answer.ids.count ? TRIAL_ANSWERED : TRIAL_EMPTY;
    return answer;
}

const SelectorType SELECTOR_FAKE_LEXICAL = {
    .name = "fake-lexical", .only_matches_words = true, .open = open_lexical, .select = select_lexical};
