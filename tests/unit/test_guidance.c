#include "unit.h"

#include <math.h>

#include "guidance/collate.h"
#include "guidance/scores.h"
#include "guidance/selectors/fake_lexical.h"
#include "guidance/selectors/id_list.h"
#include "guidance/yaml.h"

#define PICKS(...) \
    ((Picks){.items = (size_t[]){__VA_ARGS__}, .count = sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t)})
#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) < 1e-12)

static void jitter_gives_context_controls_vector(void **state) {
    const double expected[] = {0.4017, 0.6398, 0.8779};
    for (size_t trial = 0; trial < COUNT_OF(expected); trial++) {
        assert_near(fake_lexical_jitter(unit_arena(state), S("modal"), S("foundation.motion"), trial), expected[trial]);
    }
}

static void scores_are_means_over_trials_and_pairs(void **state) {
    (void)state;
    const Picks trials[] = {PICKS(0, 1, 2), PICKS(1, 0), PICKS(3)};
    Scores scores = scores_of_trials(trials, 3, &PICKS(0, 1, 4, 5), &PICKS(2, 3), 6);
    assert_near(scores.of[SCORE_CONSISTENCY], (2.0 / 3 + 0 + 0) / 3);
    assert_near(scores.of[SCORE_PRECISION], (2.0 / 3 + 1 + 0) / 3);
    assert_near(scores.of[SCORE_RECALL], (0.5 + 0.5 + 0) / 3);
    assert_near(scores.of[SCORE_POISON_RATE], 2.0 / 3);
}

static void a_score_that_does_not_apply_is_absent_and_stays_out_of_the_mean(void **state) {
    (void)state;
    const Picks none = {0};
    const Picks silent[] = {none, none};
    const Scores asks[] = {scores_of_trials(silent, 0, &PICKS(0), &PICKS(0), 1),
                           scores_of_trials(silent, 2, &none, &none, 1),
                           scores_of_trials(&PICKS(0), 1, &PICKS(0), &none, 1)};
    for (size_t i = 0; i < SCORES; i++) assert_true(isnan(asks[0].of[i]));
    assert_true(isnan(asks[1].of[SCORE_RECALL]));
    Scores means = scores_mean(asks, 3);
    assert_near(means.of[SCORE_CONSISTENCY], 1);
    assert_near(means.of[SCORE_RECALL], 1);
    assert_true(isnan(means.of[SCORE_POISON_RATE]));
}

static void names_sort_as_in_javascript(void **state) {
    (void)state;
    const char *sorted[] = {"a",   "A",  "a b", "a_b", "a-b", "a.b", "a/b", "a&b", "a1",
                            "a10", "a2", "ab",  "aB",  "Ab",  "e",   "é",   "ea",  "Z"};
    for (size_t a = 0; a < COUNT_OF(sorted); a++) {
        for (size_t b = 0; b < COUNT_OF(sorted); b++) {
            assert_int_equal(COMPARE(collate(str_from(sorted[a]), str_from(sorted[b])), 0), COMPARE(a, b));
        }
    }
}

static Str scramble(Arena *arena, uint64_t *seed, const char *const *pieces, size_t count) {
    Str text = S("");
    for (size_t left = unit_random(seed, 14); left; left--) {
        text = str_format(arena, "%s%s", text.data, pieces[unit_random(seed, count)]);
    }
    return text;
}

static void scrambled_yaml_either_loads_or_names_a_line_and_a_cause(void **state) {
    const char *pieces[] = {"a",   ": ", "\n", "  ",      "- ",      "[", "]",  "{",   "}",
                            "&x ", "*x", "\"", "\\ud83d", "\\ude00", "|", "? ", "\xff"};
    uint64_t seed = 1;
    size_t loaded = 0;
    for (size_t i = 0; i < 20000; i++) {
        Yaml value;
        YamlFault fault = {0};
        bool ok = yaml_read(unit_arena(state), scramble(unit_arena(state), &seed, pieces, COUNT_OF(pieces)), 2, &value,
                            &fault);
        assert_true(ok || (fault.line >= 2 && fault.cause.len));
        loaded += ok;
        arena_free(unit_arena(state));
    }
    assert_in_range(loaded, 1000, 19000);
}

static void a_list_on_its_own_line_is_found_after_any_thinking(void **state) {
    const char *pieces[] = {"[", "]", "\"", "x", ",", "\n", "\\", "[\"b\"]", "<think>", "</think>"};
    uint64_t seed = 2;
    for (size_t i = 0; i < 5000; i++) {
        Arena *arena = unit_arena(state);
        Str thinking = scramble(arena, &seed, pieces, COUNT_OF(pieces));
        StrList ids = {0};
        (void)id_list_find(arena, thinking, true, &ids);
        assert_null(id_list_find(arena, str_format(arena, "%s</think>\n[\"a\"]", thinking.data), false, &ids));
        assert_int_equal(ids.count, 1);
        assert_str(ids.items[0], "a");
        arena_free(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(jitter_gives_context_controls_vector),
        UNIT_TEST(scores_are_means_over_trials_and_pairs),
        UNIT_TEST(a_score_that_does_not_apply_is_absent_and_stays_out_of_the_mean),
        UNIT_TEST(names_sort_as_in_javascript),
        UNIT_TEST(scrambled_yaml_either_loads_or_names_a_line_and_a_cause),
        UNIT_TEST(a_list_on_its_own_line_is_found_after_any_thinking),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
