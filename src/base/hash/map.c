#include "base/hash/map.h"

#include "base/hash/hash.h"

enum { FIRST_SLOTS = 16 };

static uint32_t tag_of(Str key) { return (uint32_t)(hash64(key) >> 32); }

/* The slot that holds `key`, or the empty one where it belongs. */
static uint64_t *probe(const Map *map, Str key, uint32_t tag) {
    size_t mask = map->slot_count - 1;
    for (size_t at = tag & mask;; at = (at + 1) & mask) {
        uint64_t *slot = &map->slots[at];
        if (!*slot) return slot;
        if (*slot >> 32 == tag && str_equal(map->entries.items[(uint32_t)*slot - 1].key, key)) return slot;
    }
}

static void grow(Arena *arena, Map *map) {
    size_t count = map->slot_count ? map->slot_count * 2 : FIRST_SLOTS;
    uint64_t *slots = ARENA_NEW(arena, uint64_t, count);
    for (size_t i = 0; i < map->slot_count; i++) {
        if (!map->slots[i]) continue;
        size_t at = (map->slots[i] >> 32) & (count - 1);
        while (slots[at]) at = (at + 1) & (count - 1);
        slots[at] = map->slots[i];
    }
    map->slots = slots;
    map->slot_count = count;
}

MapEntry *map_find(const Map *map, Str key) {
    if (!map->slot_count) return NULL;
    uint64_t slot = *probe(map, key, tag_of(key));
    return slot ? &map->entries.items[(uint32_t)slot - 1] : NULL;
}

MapEntry *map_entry(Arena *arena, Map *map, Str key, bool *added) {
    if (map->entries.count * 2 >= map->slot_count) grow(arena, map);
    uint32_t tag = tag_of(key);
    uint64_t *slot = probe(map, key, tag);
    if (added) *added = !*slot;
    if (!*slot) {
        vec_push(arena, &map->entries, (MapEntry){key, 0});
        *slot = (uint64_t)tag << 32 | map->entries.count;
    }
    return &map->entries.items[(uint32_t)*slot - 1];
}

bool map_add(Arena *arena, Map *map, Str key, size_t value) {
    bool added;
    MapEntry *entry = map_entry(arena, map, key, &added);
    if (added) entry->value = value;
    return added;
}
