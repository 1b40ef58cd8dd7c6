/* Counts the o200k_base tokens of a pack's trials. One trial is mostly the lines of the last, so each line is counted
 * once. The counts are exact. */
#ifndef CODE_METER_H
#define CODE_METER_H

#include "base/hash/int_map.h"
#include "tokens/count.h"

/* Start with `arena` and `counter` set. */
typedef struct {
    Arena *arena;
    TokenCounter *counter;
    IntMap runs;
    VEC(size_t) costs;
} Meter;

size_t meter_count(Meter *meter, Str text);

#endif
