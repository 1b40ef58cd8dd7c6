#include "code/search/query/names.h"

#include "base/buf.h"
#include "code/parse/expression.h"
#include "code/search/weights.h"
#include "terms/words.h"

enum { NAMES_MAX = 100 };

/* Of what joins two names at the start of `text`; 0 for anything else. */
static size_t separator_length(Str text) {
    if (str_starts(text, S("::")) || str_starts(text, S("->"))) return 2;
    return str_starts(text, S(".")) || str_starts(text, S("#"));
}

/* The names joined by separators at the start of `text`. */
static Str leading_chain(Str text) {
    size_t end = 0;
    size_t next = 0;
    while (next < text.len && is_name_byte(text.data[next])) {
        end = next;
        while (end < text.len && is_name_byte(text.data[end])) end++;
        next = end + separator_length(str_skip(text, end));
    }
    return str_slice(text, 0, end);
}

static Str with_dots(Arena *arena, Str text) {
    Buf dotted = {0};
    size_t whole = text.len;
    while (text.len) {
        /* Go prints a method as (*Type).name. But one such character alone is an operator's name. */
        if (strchr("(*)", text.data[0]) && dotted.len + 1 < whole) {
            text = str_skip(text, 1);
            continue;
        }
        size_t separator = separator_length(text);
        if (!separator && str_starts(text, S(":"))) separator = 1;
        bool follows_name = dotted.len && !str_ends(buf_str(&dotted), S("."));
        if (separator && follows_name) {
            buf_add_char(&dotted, '.');
            text = str_skip(text, separator);
        } else {
            buf_add_char(&dotted, text.data[0]);
            text = str_skip(text, 1);
        }
    }
    return buf_finish(&dotted, arena);
}

static Str without_parentheses(Str text) {
    if (str_ends(text, S("()"))) text.len -= strlen("()");
    return text;
}

Name name_split(Arena *arena, Str text) {
    Str dotted = with_dots(arena, without_parentheses(str_trim(text)));
    size_t dot = str_find_last(dotted, '.');
    if (dot == STR_NONE) return (Name){S(""), dotted, .strength = 1};
    return (Name){str_slice(dotted, 0, dot), str_skip(dotted, dot + 1), .strength = 1};
}

Str name_if_whole(Str text) {
    if (str_starts(text, S("`")) && str_ends(text, S("`"))) text = str_slice(text, 1, text.len - 1);
    text = without_parentheses(text);
    return leading_chain(text).len == text.len ? text : S("");
}

static bool has_several_words(Str chain) {
    size_t words = 0;
    for (Str word; words_next_part(&chain, &word);) words++;
    return words > 1;
}

/* How surely a chain is meant as a name, going by its spelling and what stands round it. */
static double strength_of(Str before, Str chain, Str after) {
    if (ascii_is_digit(chain.data[0]) || chain.len < 2) return 0;
    bool is_marked = str_ends(before, S("`")) || str_starts(after, S("(")) || str_find_char(chain, '_') != STR_NONE;
    bool is_qualified = expression_last_name(chain).len < chain.len;
    if (is_marked || is_qualified || has_several_words(chain)) return WEIGHTS.name_in_prose;
    if (ascii_is_upper(chain.data[0]) && !words_is_filler(chain)) return WEIGHTS.capitalised_word;
    return 0;
}

static Name *faintest_of(Names *names) {
    Name *faintest = names->items;
    for (size_t i = 1; i < names->count; i++) {
        if (names->items[i].strength <= faintest->strength) faintest = &names->items[i];
    }
    return faintest;
}

void names_add(NameGatherer *gatherer, Str written, double strength) {
    if (strength <= 0 || map_find(&gatherer->seen, written)) return;
    Name *place = NULL;
    if (gatherer->names.count < NAMES_MAX) {
        map_add(gatherer->arena, &gatherer->seen, written, 0);
        vec_push(gatherer->arena, &gatherer->names, (Name){0});
        place = vec_last(&gatherer->names);
    } else {
        /* A late name still counts, in place of the faintest. */
        place = faintest_of(&gatherer->names);
        if (place->strength > strength) return;
    }
    *place = name_split(gatherer->arena, written);
    place->strength = strength;
}

void names_add_from(NameGatherer *gatherer, Str text, double scale) {
    for (size_t at = 0; at < text.len; at++) {
        Str chain = leading_chain(str_skip(text, at));
        if (!chain.len) continue;
        double strength = strength_of(str_slice(text, 0, at), chain, str_skip(text, at + chain.len));
        names_add(gatherer, chain, scale * strength);
        at += chain.len;
    }
}
