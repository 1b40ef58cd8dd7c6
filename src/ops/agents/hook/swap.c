#include "ops/agents/hook/swap.h"

#include "os/clock.h"

Saving swap_saving(const Swap *swap, Str source) {
    return (Saving){.time = clock_wall_ns() / NS_PER_SECOND,
                    .adapter = request_text(&swap->select, "adapter"),
                    .source = source,
                    .call = json_get_text(swap->arena, swap->call.event, "tool_use_id"),
                    .report = swap->report,
                    .exact = swap->model.exact,
                    .delivered = swap->call.outcome != OUTCOME_PENDING};
}

int64_t swap_count(const Swap *swap, Str text) {
    if (!swap->call.numbers_lines) return (int64_t)tokens_count(swap->model.tokenizer, text);
    Buf numbered = {0};
    size_t number = 0;
    for (Str line; str_next_line(&text, &line);) buf_format(&numbered, "%zu\t%.*s\n", ++number, STR_ARG(line));
    size_t tokens = tokens_count(swap->model.tokenizer, str_trim_end(buf_str(&numbered)));
    buf_free(&numbered);
    return (int64_t)tokens;
}
