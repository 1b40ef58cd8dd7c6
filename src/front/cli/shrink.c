/* The `shrink` command: a filter, so what is not data flows through it without being kept. */

#include "ops/data/shrink.h"
#include "front/cli/terminal.h"
#include "os/file.h"

enum { CHUNK_BYTES = 64 << 10 };

typedef struct {
    Buf bytes;
    bool has_ended;
} Input;

static bool read_more(Input *input, Error *err) {
    size_t got;
    if (!file_read(STANDARD_INPUT, buf_reserve(&input->bytes, CHUNK_BYTES), CHUNK_BYTES, &got)) {
        return error_system(err, "read", S("standard input"));
    }
    input->bytes.len += got;
    input->has_ended = !got;
    return true;
}

/* Reads to the end, or until there are more than `most` bytes. */
static bool read_past(Input *input, size_t most, Error *err) {
    while (!input->has_ended && input->bytes.len <= most) {
        if (!read_more(input, err)) return false;
    }
    return true;
}

static bool print(Str bytes) {
    if (!file_is_terminal(STANDARD_OUTPUT)) return file_write(STANDARD_OUTPUT, bytes);
    Buf rendered = {0};
    terminal_render(&rendered, bytes, false);
    bool ok = file_write(STANDARD_OUTPUT, buf_str(&rendered));
    buf_free(&rendered);
    return ok;
}

static bool pass_on(Input *input, Error *err) {
    while (print(buf_str(&input->bytes))) {
        if (input->has_ended) return true;
        input->bytes.len = 0;
        if (!read_more(input, err)) return false;
    }
    return file_reader_has_left() || error_system(err, "write to", S("standard output"));
}

static bool filter(const Request *request, Input *input, Reply *reply, Error *err) {
    if (!read_past(input, SHRINK_START_BYTES, err)) return false;
    bool is_kept = request->json || shrink_may_be_data(request, buf_str(&input->bytes));
    if (is_kept && !read_past(input, SHRINK_BYTES_MAX, err)) return false;
    if (input->has_ended) return shrink_answer(request, buf_str(&input->bytes), reply, err);
    if (request->json) return file_too_large(S("standard input"), SHRINK_BYTES_MAX, err);
    return pass_on(input, err);
}

static bool run(const Request *request, Reply *reply, Error *err) {
    Input input = {0};
    bool ok = filter(request, &input, reply, err);
    buf_free(&input.bytes);
    return ok;
}

const Operation COMMAND_SHRINK = {
    .name = "shrink",
    .summary = "A filter: print JSON or a table in its cheapest lossless format",
    .details = "Reads standard input. The output has been decoded and compared with it, and 'winnow restore -' gives "
               "the data back. Anything that is not data, or has no cheaper form, comes out byte for byte.",
    .examples = "cat orders.json | winnow shrink",
    .params = SHRINK_PARAMS,
    .run = run,
};
