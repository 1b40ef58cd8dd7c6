/* Hashes: XXH3 to notice change and to key tables, SHA where a published format asks for it. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/str.h"

uint64_t hash64(Str bytes);
uint64_t hash64_seeded(Str bytes, uint64_t seed);

/* Lower-case hex digests, in `arena`. */
Str hash_sha1(Arena *arena, Str bytes);
Str hash_sha256(Arena *arena, Str bytes);

#endif
