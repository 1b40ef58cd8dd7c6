#include "code/search/query/phrases.h"

#include "base/hash/hash.h"
#include "terms/words.h"

enum { PHRASES_MAX = 20000 };

bool phrases_next(Phrases *phrases, uint64_t *key) {
    for (Str word; words_next_identifier(&phrases->rest, &word);) {
        phrases->words[0] = phrases->words[1];
        phrases->words[1] = phrases->words[2];
        phrases->words[2] = hash64(word);
        if (++phrases->count < COUNT_OF(phrases->words)) continue;
        *key = hash64((Str){(const char *)phrases->words, sizeof phrases->words});
        return true;
    }
    return false;
}

/* Takes it off the end of `*text`. */
static Str take_last_line(Str *text) {
    size_t newline = str_find_last(*text, '\n');
    size_t start = newline == STR_NONE ? 0 : newline + 1;
    Str line = str_skip(*text, start);
    text->len = start ? newline : 0;
    return line;
}

IntMap phrases_of(Arena *arena, Str text) {
    IntMap keys = {0};
    while (text.len && keys.count < PHRASES_MAX) {
        Phrases phrases = {.rest = take_last_line(&text)};
        for (uint64_t key; keys.count < PHRASES_MAX && phrases_next(&phrases, &key);) int_map_add(arena, &keys, key);
    }
    return keys;
}
