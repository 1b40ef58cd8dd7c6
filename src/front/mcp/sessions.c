#include "front/mcp/sessions.h"

enum { BYTES_KEPT = 16 << 20 };

/* That is always safe: code is then sent again. */
static void forget_all(Sessions *sessions) {
    arena_free(&sessions->arena);
    sessions->numbers = (Map){0};
    memset(&sessions->sent, 0, sizeof sessions->sent);
}

Ledger sessions_recall(Sessions *sessions, Arena *arena, Str name) {
    mutex_lock(&sessions->lock);
    const MapEntry *entry = map_find(&sessions->numbers, name);
    IntMap copy = entry ? sessions->sent.items[entry->value] : (IntMap){0};
    size_t size = copy.slot_count * sizeof(IntSlot);
    if (size) copy.slots = memcpy(ARENA_NEW(arena, IntSlot, copy.slot_count), copy.slots, size);
    mutex_unlock(&sessions->lock);
    return (Ledger){.known = copy};
}

void sessions_remember(Sessions *sessions, Str name, const Ledger *ledger) {
    if (!ledger->added.count) return;
    Arena *arena = &sessions->arena;
    mutex_lock(&sessions->lock);
    if (arena->total > BYTES_KEPT) forget_all(sessions);
    size_t number = map_get(&sessions->numbers, name, sessions->sent.count);
    if (number == sessions->sent.count) {
        map_add(arena, &sessions->numbers, str_copy(arena, name), number);
        vec_push(arena, &sessions->sent, (IntMap){0});
    }
    for (size_t i = 0; i < ledger->added.count; i++)
        int_map_add(arena, &sessions->sent.items[number], ledger->added.items[i]);
    mutex_unlock(&sessions->lock);
}

void sessions_free(Sessions *sessions) {
    forget_all(sessions);
    mutex_free(&sessions->lock);
}
