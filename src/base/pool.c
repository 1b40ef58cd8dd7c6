#include "base/pool.h"

#include <stdint.h>
#include <string.h>

/* Sizes rise by STEP for the first SMALL_CLASSES, and then double. Each block follows a word that holds its class. */
enum { STEP = sizeof(size_t), SMALL_CLASSES = 64, CHUNK_BYTES = 256 << 10 };

static size_t size_of_class(size_t class) {
    return class < SMALL_CLASSES ? (class + 1) * STEP : (size_t)SMALL_CLASSES * STEP << (class - SMALL_CLASSES + 1);
}

static size_t class_of_size(size_t size) {
    if (size <= (size_t)SMALL_CLASSES * STEP) return size ? (size - 1) / STEP : 0;
    size_t class = SMALL_CLASSES;
    while (size_of_class(class) < MIN(size, PTRDIFF_MAX)) class ++;
    return class;
}

static size_t class_of_block(const void *block) { return ((const size_t *)block)[-1]; }

static void *carve(Pool *pool, size_t class) {
    size_t size = STEP + size_of_class(class);
    if (size > pool->left) {
        pool->left = MAX(size, CHUNK_BYTES);
        pool->next = arena_bytes(&pool->arena, pool->left);
    }
    size_t *header = (size_t *)(void *)pool->next;
    pool->next += size;
    pool->left -= size;
    *header = class;
    return header + 1;
}

void *pool_take(Pool *pool, size_t size) {
    size_t class = class_of_size(size);
    void **block = pool->spare[class];
    if (!block) return carve(pool, class);
    pool->spare[class] = *block;
    return block;
}

void pool_give_back(Pool *pool, void *block) {
    if (!block) return;
    void **spare = &pool->spare[class_of_block(block)];
    *(void **)block = *spare;
    *spare = block;
}

void *pool_resize(Pool *pool, void *block, size_t size) {
    size_t room = block ? size_of_class(class_of_block(block)) : 0;
    if (block && size <= room) return block;
    void *larger = pool_take(pool, size);
    if (block) memcpy(larger, block, room);
    pool_give_back(pool, block);
    return larger;
}

void pool_free(Pool *pool) {
    arena_free(&pool->arena);
    *pool = (Pool){0};
}
