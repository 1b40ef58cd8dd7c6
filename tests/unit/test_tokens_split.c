/* The quick ways of splitting and looking up, each against the plain one. */
#include "tokens/blocks.h"
#include "tokens/count.h"
#include "tokens/split.h"
#include "tokens/vocabulary.h"
#include "unit.h"

static const SplitRules RULES[] = {
    {.family = SPLIT_O200K, .digits_max = 3, .contractions = true},
    {.family = SPLIT_O200K, .digits_max = 1},
    {.family = SPLIT_CL100K, .digits_max = 3, .whole_tail = true},
    {.family = SPLIT_CL100K, .digits_max = 1, .marks_in_words = true},
    {.family = SPLIT_GPT2, .digits_max = SIZE_MAX},
    {.family = SPLIT_GPT2, .digits_max = 1, .digits_apart = true},
};

/* The ASCII ones come first. */
static const char *const ATOMS[] = {
    " ", " ",  "\n",  "\n",  "\r",   "\t", "/", "/",  "a",      "Z",      "7",      "0", ".", ";",    "\"",
    "'", "'s", "'LL", "the", "HTTP", "é",  "É", "中", "\u0301", "\u00A0", "\u0663", "ſ", "…", "\xFF",
};

enum { ASCII_ATOMS = 20, ROUNDS = 3000 };

typedef VEC(size_t) Ends;
typedef void Splitter(const SplitRules *rules, Str text, Pieces *out);

/* In a block of its own size, so that the sanitizer sees any read beyond it. */
static Str random_text(Arena *arena, uint64_t *seed) {
    Buf text = {0};
    size_t atoms = unit_random(seed, 2) ? ASCII_ATOMS : COUNT_OF(ATOMS);
    for (size_t left = 1 + unit_random(seed, unit_random(seed, 50) ? 200 : 4000); left; left--) {
        const char *atom = ATOMS[unit_random(seed, atoms)];
        size_t times = unit_random(seed, 4) ? 1 : 1 + unit_random(seed, unit_random(seed, 10) ? 5 : 80);
        while (times--) buf_add_c(&text, atom);
        if (!unit_random(seed, 10)) buf_add_char(&text, (char)unit_random(seed, 0x80));
    }
    Str copy = {memcpy(arena_bytes(arena, text.len), buf_str(&text).data, text.len), text.len};
    buf_free(&text);
    return copy;
}

static void add_ends(Arena *arena, Splitter *splitter, const SplitRules *rules, Str text, Ends *ends) {
    Pieces pieces;
    for (; text.len; text = str_skip(text, pieces.bounds[pieces.count])) {
        size_t base = ends->count ? *vec_last(ends) : 0;
        splitter(rules, text, &pieces);
        for (size_t i = 1; i <= pieces.count; i++) vec_push(arena, ends, base + pieces.bounds[i]);
    }
}

static void assert_splits_alike(Splitter *splitter, bool at_seam) {
    uint64_t seed = 1;
    for (size_t round = 0; round < ROUNDS; round++) {
        Arena arena = {0};
        Str text = random_text(&arena, &seed);
        size_t cut = at_seam ? split_seam(text, unit_random(&seed, text.len)) : 0;
        for (const SplitRules *rules = RULES; rules < RULES + COUNT_OF(RULES); rules++) {
            Ends expected = {0};
            Ends found = {0};
            add_ends(&arena, split_pieces_portably, rules, text, &expected);
            add_ends(&arena, splitter, rules, str_slice(text, 0, cut), &found);
            add_ends(&arena, splitter, rules, str_skip(text, cut), &found);
            assert_int_equal(found.count, expected.count);
            assert_memory_equal(found.items, expected.items, found.count * sizeof(size_t));
        }
        arena_free(&arena);
    }
}

static void vector_instructions_find_the_portable_pieces(void **state) {
    (void)state;
    if (!blocks_can_split(RULES)) skip();
    assert_splits_alike(split_pieces, false);
}

static void a_cut_at_a_seam_changes_no_piece(void **state) {
    (void)state;
    assert_splits_alike(split_pieces_portably, true);
}

static void a_text_counts_the_same_alone_as_after_others(void **state) {
    uint64_t seed = 2;
    TokenCounter counter = token_counter_new(tokenizer_o200k(), 0);
    for (size_t round = 0; round < ROUNDS; round++) {
        Str text = str_slice(random_text(unit_arena(state), &seed), 0, unit_random(&seed, 400));
        assert_int_equal(tokens_count(tokenizer_o200k(), text), token_counter_count(&counter, text));
    }
    token_counter_free(&counter);
}

static void a_vocabulary_finds_its_tokens_and_nothing_else(void **state) {
    enum { TOKENS = 5000 };
    (void)state;
    Arena arena = {0};
    StrList tokens = {0};
    Buf block = {0};
    for (int i = 0; i < TOKENS; i++) vec_push(&arena, &tokens, str_format(&arena, "%*d", i % 30, i));
    vec_push(&arena, &tokens, tokens.items[7]);
    vec_push(&arena, &tokens, tokens.items[29]);
    vocabulary_build(&tokens, &block);
    const Vocabulary *vocabulary = (const Vocabulary *)block.data;
    for (size_t rank = 0; rank < TOKENS; rank++) {
        Str token = tokens.items[rank];
        assert_int_equal(vocabulary_rank(vocabulary, token), rank);
        assert_int_equal(vocabulary_rank(vocabulary, (Str){token.data, token.len + 1}), RANK_NONE);
    }
    buf_free(&block);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_instructions_find_the_portable_pieces),
        cmocka_unit_test(a_cut_at_a_seam_changes_no_piece),
        UNIT_TEST(a_text_counts_the_same_alone_as_after_others),
        cmocka_unit_test(a_vocabulary_finds_its_tokens_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
