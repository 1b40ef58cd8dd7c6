#include "code/pack/meter.h"

#include <stdatomic.h>

#include "base/hash/hash.h"
#include "tokens/count.h"

enum { PACK_BYTES_USUAL = 8 << 10 };

/* A counter remembers what each word cost, so one is passed on from each trial to the next, and from query to query.
 * It is NULL while a thread is using it, and another thread then makes its own. */
static _Atomic(PieceCache *) spare;

static TokenCounter borrow_counter(void) {
    PieceCache *cache = atomic_exchange(&spare, NULL);
    if (cache) return (TokenCounter){tokenizer_o200k(), cache};
    return token_counter_new(tokenizer_o200k(), PACK_BYTES_USUAL);
}

static void return_counter(TokenCounter counter) {
    TokenCounter displaced = {counter.tokenizer, atomic_exchange(&spare, counter.cache)};
    token_counter_free(&displaced);
}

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
    TokenCounter counter = borrow_counter();
    size_t total = 0;
    while (text.len) {
        Str run = str_slice(text, 0, run_length(text));
        size_t number = int_map_number(meter->arena, &meter->runs, hash64(run));
        if (number == meter->costs.count) vec_push(meter->arena, &meter->costs, token_counter_count(&counter, run));
        total += meter->costs.items[number];
        text = str_skip(text, run.len);
    }
    return_counter(counter);
    return total;
}

size_t meter_count_up_to(Str text, size_t limit) {
    TokenCounter counter = borrow_counter();
    size_t count = token_counter_count_up_to(&counter, text, limit);
    return_counter(counter);
    return count;
}
