/* Numbers the distinct 64-bit keys that it is given: 0, 1, 2... in the order first seen. Empty when zeroed.
 *
 * The caller keeps its values in a list, and appends one whenever a key's number equals the list's length. */
#ifndef BASE_INT_MAP_H
#define BASE_INT_MAP_H

#include "base/str.h"

typedef struct {
    uint64_t key;
    size_t number; /* plus one; 0 marks an empty slot */
} IntSlot;

typedef struct {
    IntSlot *slots;
    size_t slot_count;
    size_t count;
} IntMap;

#define INT_MAP_NONE SIZE_MAX

/* The key's number, or INT_MAP_NONE. */
size_t int_map_find(const IntMap *map, uint64_t key);
/* The key's number, a new one when the key is new. */
size_t int_map_number(Arena *arena, IntMap *map, uint64_t key);

/* For use as a set: true when the key is new. */
static inline bool int_map_add(Arena *arena, IntMap *map, uint64_t key) {
    size_t before = map->count;
    return int_map_number(arena, map, key) == before;
}

#endif
