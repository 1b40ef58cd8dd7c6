/* What every unit test includes: cmocka, assertions on Str, and a seeded random source. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/str.h"

/* Each test gets a fresh arena through `unit_arena(state)`. */
static inline int unit_set_up(void **state) {
    *state = test_calloc(1, sizeof(Arena));
    return 0;
}

static inline int unit_tear_down(void **state) {
    arena_free(*state);
    test_free(*state);
    return 0;
}

static inline Arena *unit_arena(void **state) { return *state; }

#define UNIT_TEST(name) cmocka_unit_test_setup_teardown(name, unit_set_up, unit_tear_down)

#define assert_str(actual, expected)                                              \
    do {                                                                          \
        Str got_ = (actual);                                                      \
        if (!str_is(got_, (expected))) {                                          \
            fail_msg("got \"%.*s\", expected \"%s\"", STR_ARG(got_), (expected)); \
        }                                                                         \
    } while (0)

/* SplitMix64: a number below `bound`, the same on every machine for the same seed. */
static inline uint64_t unit_random(uint64_t *seed, uint64_t bound) {
    uint64_t z = (*seed += UINT64_C(0x9E3779B97F4A7C15));
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (z ^ (z >> 31)) % bound;
}

#endif
