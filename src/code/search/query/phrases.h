/* The words of a text as overlapping threes. A run of them that a query has too is a quotation of that text. */
#ifndef CODE_QUERY_PHRASES_H
#define CODE_QUERY_PHRASES_H

#include "base/hash/int_map.h"

/* Start with `rest` set. Set it again to go on with the next line. */
typedef struct {
    Str rest;
    uint64_t words[3];
    size_t count;
} Phrases;

bool phrases_next(Phrases *phrases, uint64_t *key);

/* The keys of each line's phrases. Of a very long text, those of its end, where a traceback has its message. */
IntMap phrases_of(Arena *arena, Str text);

#endif
