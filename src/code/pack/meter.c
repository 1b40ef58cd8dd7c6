#include "code/pack/meter.h"

#include "base/hash/hash.h"

/* No token reaches from a line end into a letter, a digit or a "#", and none before it depends on which follows. */
static size_t run_length(Str text) {
    size_t len = 0;
    do {
        size_t line = str_find_char(str_skip(text, len), '\n');
        len = line == STR_NONE ? text.len : len + line + 1;
    } while (len < text.len && !ascii_is_alnum(text.data[len]) && text.data[len] != '#');
    return len;
}

size_t meter_count(Meter *meter, Str text) {
    size_t total = 0;
    while (text.len) {
        Str run = str_slice(text, 0, run_length(text));
        size_t number = int_map_number(meter->arena, &meter->runs, hash64(run));
        if (number == meter->costs.count)
            vec_push(meter->arena, &meter->costs, token_counter_count(meter->counter, run));
        total += meter->costs.items[number];
        text = str_skip(text, run.len);
    }
    return total;
}
