/* Lists of numbers, each under a 64-bit key. Empty when zeroed. */
#ifndef BASE_GROUPS_H
#define BASE_GROUPS_H

#include "base/hash/int_map.h"

typedef VEC(uint32_t) Group;

typedef struct {
    IntMap numbers;
    VEC(Group) all;
} Groups;

static inline void groups_add(Arena *arena, Groups *groups, uint64_t key, size_t item) {
    size_t number = int_map_number(arena, &groups->numbers, key);
    if (number == groups->all.count) vec_push(arena, &groups->all, (Group){0});
    vec_push(arena, &groups->all.items[number], (uint32_t)item);
}

/* In the order in which they were added. */
static inline Group groups_get(const Groups *groups, uint64_t key) {
    size_t number = int_map_find(&groups->numbers, key);
    return number < groups->all.count ? groups->all.items[number] : (Group){0};
}

#endif
