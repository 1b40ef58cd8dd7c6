#include "unit.h"

#include <math.h>

#include "guidance/bench/scores.h"
#include "guidance/bench/selectors/fake_lexical.h"
#include "guidance/bench/selectors/id_list.h"
#include "guidance/bench/statistics.h"
#include "guidance/catalog/collate.h"
#include "guidance/catalog/frontmatter.h"
#include "guidance/catalog/yaml.h"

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

static double binomial(size_t hits, size_t count, double rate) {
    double k = (double)hits;
    double n = (double)count;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(rate) + (n - k) * log(1 - rate));
}

/* Summed over every outcome, so there is no sampling error. */
static void intervals_of_right_or_wrong_asks_cover_93_to_97_percent(void **state) {
    (void)state;
    const size_t counts[] = {30, 35, 40, 50, 60, 80, 100, 200, 300};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        for (int percent = 20; percent <= 80; percent++) {
            double rate = percent / 100.0;
            double covered = 0;
            for (size_t hits = 0; hits <= counts[c]; hits++) {
                Sample sample = {0};
                for (size_t i = 0; i < counts[c]; i++) sample_add(&sample, i < hits, 1);
                Estimate estimate = sample_estimate(&sample);
                if (estimate.low <= rate && rate <= estimate.high) covered += binomial(hits, counts[c], rate);
            }
            if (covered < 0.93 || covered > 0.97) fail_msg("%zu asks at %.2f: %.4f", counts[c], rate, covered);
        }
    }
}

/* Each ask has a rate of its own, from 0.1 to 0.7, and five trials. */
static double noisy_score(uint64_t *seed, uint64_t percent) {
    double hits = 0;
    for (size_t trial = 0; trial < 5; trial++) hits += unit_random(seed, 100) < percent;
    return hits / 5;
}

static void intervals_of_asks_with_several_trials_cover_93_to_97_percent(void **state) {
    (void)state;
    uint64_t seed = 1;
    size_t covered = 0;
    for (size_t run = 0; run < 10000; run++) {
        Sample sample = {0};
        for (size_t ask = 0; ask < 30; ask++) sample_add(&sample, noisy_score(&seed, 10 + unit_random(&seed, 61)), 1);
        Estimate estimate = sample_estimate(&sample);
        covered += estimate.low <= 0.4 && 0.4 <= estimate.high;
    }
    assert_in_range(covered, 9300, 9700);
}

static void the_paired_test_is_the_sign_test_on_whole_changes(void **state) {
    (void)state;
    const double six_up[10] = {1, 1, 1, 1, 1, 1};
    const double one_down[10] = {1, 1, 1, 1, 1, 1, -1};
    assert_float_equal(difference_test(six_up, 10).p, 2.0 / 64, 1e-6);
    assert_float_equal(difference_test(six_up + 1, 9).p, 2.0 / 32, 1e-6);
    assert_float_equal(difference_test(one_down, 10).p, 2 * 8.0 / 128, 1e-6);
}

static void noise_is_seldom_a_difference_and_the_interval_always_agrees(void **state) {
    (void)state;
    uint64_t seed = 2;
    size_t clear = 0;
    for (size_t run = 0; run < 1000; run++) {
        double differences[16];
        size_t count = run % 10 ? 10 : COUNT_OF(differences);
        for (size_t ask = 0; ask < count; ask++) {
            uint64_t percent = 10 + unit_random(&seed, 61);
            differences[ask] = noisy_score(&seed, percent);
            differences[ask] -= noisy_score(&seed, percent);
        }
        Difference difference = difference_test(differences, count);
        assert_int_equal(difference_is_clear(&difference), difference.change.low > 0 || difference.change.high < 0);
        clear += difference_is_clear(&difference);
    }
    assert_in_range(clear, 1, 50);
}

static void any_description_is_written_so_that_it_reads_back_and_nothing_else_moves(void **state) {
    static const char *const PIECES[] = {"word", " ",   ": ", " #", "\"",   "'",  "\n", "\\",
                                         "é",    "---", "[",  "*",  "true", "\t", "😀"};
    const Str head = S("\uFEFF---\r\nglobs: *.ts\r\n");
    const Str tail = S("\r\n\r\n# why\r\nname:  x\r\n---\r\ndescription: in the body");
    Arena *arena = unit_arena(state);
    Str before = str_format(arena, "%sdescription: >\r\n  one\r\n\r\n  two%s", head.data, tail.data);
    uint64_t seed = 3;
    for (size_t i = 0; i < 2000; i++) {
        Str value = str_trim(scramble(arena, &seed, PIECES, COUNT_OF(PIECES)));
        Str after;
        Error err;
        assert_true(frontmatter_set(arena, S("f"), before, "description", value, &after, &err));
        assert_true(str_starts(after, head) && str_ends(after, tail));
        Frontmatter front = frontmatter_read(arena, str_skip(after, strlen("\uFEFF")));
        assert_true(str_equal(yaml_text(yaml_get(&front.fields, "description")), value));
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
        UNIT_TEST(intervals_of_right_or_wrong_asks_cover_93_to_97_percent),
        UNIT_TEST(intervals_of_asks_with_several_trials_cover_93_to_97_percent),
        UNIT_TEST(the_paired_test_is_the_sign_test_on_whole_changes),
        UNIT_TEST(noise_is_seldom_a_difference_and_the_interval_always_agrees),
        UNIT_TEST(any_description_is_written_so_that_it_reads_back_and_nothing_else_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
