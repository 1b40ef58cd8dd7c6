#include "os/byte_set.h"
#include "unit.h"

static void both_ways_mark_the_members_and_the_end(void **state) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 5000; round++) {
        ByteSet set = {0};
        bool is_member[UINT8_MAX + 1] = {0};
        for (size_t left = unit_random(&seed, 100); left; left--) {
            uint8_t byte = (uint8_t)unit_random(&seed, sizeof is_member);
            is_member[byte] = true;
            byte_set_add(&set, (char)byte);
        }
        size_t len = unit_random(&seed, 3 * BYTE_SET_BLOCK);
        char *bytes = arena_bytes(unit_arena(state), len);
        for (size_t i = 0; i < len; i++) bytes[i] = (char)unit_random(&seed, sizeof is_member);
        uint64_t mask = 0;
        for (size_t i = 0; i < BYTE_SET_BLOCK; i++) mask |= (uint64_t)(i >= len || is_member[(uint8_t)bytes[i]]) << i;
        size_t first = 0;
        while (first < len && !is_member[(uint8_t)bytes[first]]) first++;
        assert_int_equal(byte_set_mask_portably(&set, (Str){bytes, len}), mask);
        assert_int_equal(byte_set_mask(&set, (Str){bytes, len}), mask);
        assert_int_equal(byte_set_find(&set, (Str){bytes, len}), first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {UNIT_TEST(both_ways_mark_the_members_and_the_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
