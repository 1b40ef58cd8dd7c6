/* malloc and free for a library that makes millions of small blocks, all of which can then be dropped at once.
 *
 * A zeroed Pool is empty. It belongs to one thread. Blocks are aligned to 8 bytes. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/arena.h"

enum { POOL_CLASSES = 128 };

typedef struct {
    Arena arena;
    char *next;
    size_t left;
    void *spare[POOL_CLASSES]; /* freed blocks by size, each holding the next */
} Pool;

void *pool_take(Pool *pool, size_t size) __attribute__((returns_nonnull));
/* These take NULL. */
void *pool_resize(Pool *pool, void *block, size_t size) __attribute__((returns_nonnull));
void pool_give_back(Pool *pool, void *block);
/* Releases every block. The pool can be used again. */
void pool_free(Pool *pool);

#endif
