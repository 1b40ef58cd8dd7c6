#include "os/process/run.h"

#include "os/clock.h"

static bool has_finished(const ChildState *state) {
    return state->has_exited && state->output_has_ended && state->errors_have_ended;
}

/* False when the time ran out first. */
static bool wait_to_finish(Children *children, const ChildState *state, int timeout_ms) {
    int64_t deadline_ns = clock_steady_ns() + timeout_ms * NS_PER_MS;
    while (!has_finished(state)) {
        int64_t left_ms = (deadline_ns - clock_steady_ns()) / NS_PER_MS;
        if (left_ms <= 0) return false;
        children_wait(children, left_ms);
    }
    return true;
}

bool process_run(Arena *arena, const Command *command, Str input, int timeout_ms, CommandResult *out, Error *err) {
    Children *children = children_new();
    Child *child = child_start(children, command);
    bool ok = child || error_system(err, "run", str_from(command->argv[0]));
    if (child) {
        const ChildState *state = child_state(child);
        child_send(child, input);
        child_end_input(child);
        ok = wait_to_finish(children, state, timeout_ms) ||
             error_set(err, ERROR_LIMIT, "%s did not finish within %d ms", command->argv[0], timeout_ms);
        out->status = state->status;
        out->output = str_copy(arena, buf_str(&state->output));
        out->errors = str_copy(arena, buf_str(&state->errors));
    }
    child_free(child);
    children_free(children);
    return ok;
}
