/* The n-gram filter: what a pattern is said to need, and the stored list of a slab's filters. */
#include "base/text/utf8.h"
#include "code/grep/pattern.h"
#include "code/grep/regex.h"
#include "code/index/grams.h"
#include "code/index/slabs.h"
#include "code/secrets/mask.h"
#include "fuzz.h"

/* An empty one, in a write transaction. It lasts until the next call. */
static Store *begin_store(void) {
    static Store *store;
    Error err;
    store_close(store);
    require_ok(store_open_in_memory(S(""), &store, &err), err);
    store_begin(store, STORE_WRITE);
    return store;
}

static bool filter_meets(Arena *arena, Str filter, const Need *need) {
    if (need->kind == NEED_TEXT) {
        Grams grams = grams_to_look_for(arena, need->text);
        for (size_t i = 0; i < grams.count; i++) {
            Gram gram = grams.items[i];
            size_t column = gram_column(gram, (uint32_t)(filter.len / GRAM_ROWS));
            if (!(filter.data[column * GRAM_ROWS + gram_row(gram)] & gram_bit(gram))) return false;
        }
        return true;
    }
    size_t met = 0;
    for (size_t i = 0; i < need->parts.count; i++) met += filter_meets(arena, filter, &need->parts.items[i]);
    return need->kind == NEED_ALL ? met == need->parts.count : met > 0;
}

/* PCRE2 alone, with none of the shortcuts that a Matcher takes. */
static bool has_match(const PatternSpec *spec, Str text) {
    Regex *regex;
    Error err;
    require_ok(regex_compile(spec->texts.items[0], spec->case_rule == CASE_IGNORED, &regex, &err), err);
    RegexRunner *runner = regex_runner_new();
    regex_runner_begin(runner, text);
    RegexSpan span;
    bool is_found = regex_find(runner, regex, text, 0, &span) == REGEX_FOUND;
    regex_runner_free(runner);
    regex_free(regex);
    return is_found;
}

/* Only a text that is known to be ASCII is sifted by classes. */
static void check_classes(const Pattern *pattern, Str text) {
    Matcher *sifting = matcher_new(pattern);
    Matcher *plain = matcher_new(pattern);
    matcher_begin(sifting, text, true);
    matcher_begin(plain, text, false);
    Error err;
    for (MatchedLine ours, theirs;;) {
        bool has_ours = matcher_next(sifting, &ours);
        bool has_theirs = matcher_next(plain, &theirs);
        if (!matcher_check(sifting, S(""), &err) || !matcher_check(plain, S(""), &err)) break;
        require(has_ours == has_theirs);
        if (!has_ours) break;
        require(ours.line.data == theirs.line.data);
    }
    matcher_free(sifting);
    matcher_free(plain);
}

/* The input is a pattern, a form feed, and a text. Nothing rules out a text that it matches once that is masked. */
static void check_need(Arena *arena, Str text, CaseRule case_rule) {
    PatternSpec spec = {.case_rule = case_rule};
    vec_push(arena, &spec.texts, fuzz_take(arena, &text));
    Pattern *pattern;
    Error err;
    if (!fuzz_is_utf8(text) || !pattern_compile(arena, &spec, &pattern, &err)) return;
    Str masked = mask_secrets(arena, text).text;
    if (fuzz_is_utf8(masked) && has_match(&spec, masked)) {
        Matcher *matcher = matcher_new(pattern);
        require(filter_meets(arena, grams_filter(arena, masked), pattern_need(pattern)));
        require(!matcher_rules_out(matcher, text, false));
        matcher_free(matcher);
    }
    if (utf8_is_ascii(text)) check_classes(pattern, text);
    pattern_free(pattern);
}

static void exact_need(Arena *arena, Str text) { check_need(arena, text, CASE_EXACT); }

static void caseless_need(Arena *arena, Str text) { check_need(arena, text, CASE_IGNORED); }

/* The input is a slab's list of filters, a form feed, and the one row that is asked for. */
static void stored_slab(Arena *arena, Str row) {
    Need need = {NEED_TEXT, .text = S("abc")};
    Store *store = begin_store();
    store_put_slab(store, &(StoredSlab){1, fuzz_take(arena, &row)});
    store_put_slab_row(store, 1, gram_row(grams_to_look_for(arena, need.text).items[0]), row);
    FileRow file = {S("a"), .stamp = 1};
    Slabs slabs = slabs_load(store, arena, &(FileRows){&file, 1, 1});
    require(slabs.filter_of[0] == NO_FILTER || slabs.filter_of[0] < slabs.filters);
    slabs_sift(&slabs, store, arena, &need);
    Error err;
    require_ok(store_end(store, &err) || err.kind == ERROR_DAMAGED, err);
}

const FuzzPart FUZZ_PARTS[] = {
    {'e', exact_need},
    {'i', caseless_need},
    {'s', stored_slab},
    {0},
};
