/* A hash table from text to a number, usually an index into a list. Empty when zeroed.
 *
 * The table lives in an arena. Keys are not copied: they must outlive it. Entries stay in the order of insertion. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include "base/str.h"

typedef struct {
    Str key;
    size_t value;
} MapEntry;

typedef struct {
    VEC(MapEntry) entries;
    uint64_t *slots; /* half a hash, then the entry's position plus one */
    size_t slot_count;
} Map;

/* The key's entry, or NULL. Valid until the next insertion. */
MapEntry *map_find(const Map *map, Str key);

/* The key's entry, added with the value 0 when missing. `added` may be NULL. Valid until the next insertion.
 * The caller may point the entry's key at a longer-lived copy of the same text. */
MapEntry *map_entry(Arena *arena, Map *map, Str key, bool *added) __attribute__((returns_nonnull));

/* Sets the value unless the key is there already. True when it was added. */
bool map_add(Arena *arena, Map *map, Str key, size_t value);

static inline size_t map_get(const Map *map, Str key, size_t fallback) {
    const MapEntry *entry = map_find(map, key);
    return entry ? entry->value : fallback;
}

#endif
