#include "base/hash/int_map.h"

enum { FIRST_SLOTS = 64 };

static IntSlot *probe(const IntMap *map, uint64_t key) {
    size_t mask = map->slot_count - 1;
    uint64_t mixed = (key ^ key >> 29) * UINT64_C(0x9E3779B97F4A7C15);
    size_t at = (size_t)(mixed >> 32) & mask;
    while (map->slots[at].number && map->slots[at].key != key) at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(Arena *arena, IntMap *map) {
    IntMap old = *map;
    map->slot_count = old.slot_count ? old.slot_count * 4 : FIRST_SLOTS;
    map->slots = ARENA_NEW(arena, IntSlot, map->slot_count);
    for (size_t i = 0; i < old.slot_count; i++) {
        if (old.slots[i].number) *probe(map, old.slots[i].key) = old.slots[i];
    }
}

size_t int_map_find(const IntMap *map, uint64_t key) {
    return map->slot_count ? probe(map, key)->number - 1 : INT_MAP_NONE;
}

size_t int_map_number(Arena *arena, IntMap *map, uint64_t key) {
    if (map->count * 2 >= map->slot_count) grow(arena, map);
    IntSlot *slot = probe(map, key);
    if (!slot->number) *slot = (IntSlot){key, ++map->count};
    return slot->number - 1;
}
