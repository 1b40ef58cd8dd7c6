#include "code/grep/class_sieve.h"

#include "base/text/utf8.h"
#include "code/grep/regex.h"
#include "code/grep/regex_text.h"

enum { ASCII_CHARACTERS = 128, STEPS_MAX = 32 };

/* A row that is more likely than this, at a place in random ASCII, is in too many lines to rule any out. */
#define CHANCE_MAX 0.005

typedef struct {
    ByteSet members;
    double chance;
} Class;

/* PCRE2 itself is asked about each character. */
static Class class_of(Str item, bool ignores_case) {
    Class class = {0};
    Regex *regex;
    Error ignored;
    if (!regex_compile(item, ignores_case, &regex, &ignored)) return class;
    RegexRunner *runner = regex_runner_new();
    for (int code = 0; code < ASCII_CHARACTERS; code++) {
        char character = (char)code;
        RegexSpan span;
        regex_runner_begin_ascii(runner, (Str){&character, 1});
        if (character == '\n' || regex_find(runner, regex, (Str){&character, 1}, 0, &span) == REGEX_NOT_FOUND) continue;
        byte_set_add(&class.members, character);
        class.chance += 1.0 / ASCII_CHARACTERS;
    }
    regex_runner_free(runner);
    regex_free(regex);
    return class;
}

/* The latest classes that follow one another in a match. */
typedef struct {
    Class classes[CLASS_SIEVE_LENGTH_MAX];
    size_t length;
    bool opens_match;
} Row;

static void extend(Row *row, Class class) {
    if (row->length == CLASS_SIEVE_LENGTH_MAX) {
        memmove(row->classes, row->classes + 1, --row->length * sizeof class);
        row->opens_match = false;
    }
    row->classes[row->length++] = class;
}

static double chance_of(const Row *row) {
    double chance = 1;
    for (size_t i = 0; i < row->length; i++) chance *= row->classes[i].chance;
    return chance;
}

static Row rarest_row(const RegexSteps *steps, bool ignores_case) {
    Row rarest = {0};
    Row row = {0};
    for (size_t i = 0; i < MIN(steps->count, STEPS_MAX); i++) {
        const RegexStep *step = &steps->items[i];
        Class class = class_of(step->item, ignores_case);
        bool is_known = class.chance > 0;
        if (!step->is_joined || !is_known) row = (Row){.opens_match = step->is_first && is_known};
        for (size_t j = 0; is_known && j < MIN(step->count, CLASS_SIEVE_LENGTH_MAX); j++) {
            extend(&row, class);
            if (chance_of(&row) < chance_of(&rarest)) rarest = row;
        }
    }
    return rarest;
}

ClassSieve class_sieve_of(Arena *arena, Str expression, bool ignores_case) {
    ClassSieve sieve = {0};
    if (!utf8_is_ascii(expression)) return sieve;
    RegexSteps steps = regex_steps(arena, expression);
    Row row = rarest_row(&steps, ignores_case);
    if (chance_of(&row) > CHANCE_MAX) return sieve;
    sieve.opens_match = row.opens_match;
    for (; sieve.length < row.length; sieve.length++) {
        sieve.classes[sieve.length] = row.classes[sieve.length].members;
        if (row.classes[sieve.length].chance < row.classes[sieve.rarest].chance) sieve.rarest = sieve.length;
    }
    return sieve;
}

size_t class_sieve_find(const ClassSieve *sieve, Str text, size_t from) {
    size_t places_in_block = BYTE_SET_BLOCK - sieve->length + 1;
    for (size_t at = from; at + sieve->length <= text.len; at += places_in_block) {
        Str block = str_skip(text, at);
        uint64_t starts = byte_set_mask(&sieve->classes[sieve->rarest], block) >> sieve->rarest;
        for (size_t i = sieve->length; starts && i-- > 0;) starts &= byte_set_mask(&sieve->classes[i], block) >> i;
        if (!starts) continue;
        size_t start = at + (size_t)__builtin_ctzll(starts);
        return start + sieve->length <= text.len ? start : STR_NONE;
    }
    return STR_NONE;
}
