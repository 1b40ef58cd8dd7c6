/* Counts the o200k_base tokens of a pack's trials. One trial is mostly the lines of the last, so each line is counted
 * once. The counts are exact. */
#ifndef CODE_METER_H
#define CODE_METER_H

#include "base/hash/int_map.h"

/* Start with `arena` set. */
typedef struct {
    Arena *arena;
    IntMap runs;
    VEC(size_t) costs;
} Meter;

size_t meter_count(Meter *meter, Str text);
/* For a text that is counted only once: see token_counter_count_up_to. */
size_t meter_count_up_to(Str text, size_t limit);

#endif
