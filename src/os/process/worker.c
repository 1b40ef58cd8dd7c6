#include "os/process/worker.h"

#include <stdlib.h>

#include "base/version.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/heap.h"
#include "os/system.h"

enum { READ_STEP = 64 << 10 };

static bool is_available;
static bool is_worker;

bool worker_is_available(void) { return is_available; }

bool worker_is_this_process(void) { return is_worker; }

Str worker_greeting(void) { return S("winnow " WINNOW_VERSION); }

void worker_add_message(Buf *out, Str body, unsigned deadline_ms) {
    WorkerHeader header = {(uint32_t)body.len, deadline_ms};
    buf_add(out, (Str){(const char *)&header, sizeof header});
    buf_add(out, body);
}

/* In one write, so that the parent wakes once. */
static bool reply(Buf *message, Str body) {
    message->len = 0;
    worker_add_message(message, body, 0);
    return file_write(STANDARD_OUTPUT, buf_str(message));
}

static bool read_until(Buf *message, size_t size) {
    while (message->len < size) {
        size_t most = MAX(size - message->len, READ_STEP);
        size_t got;
        if (!file_read(STANDARD_INPUT, buf_reserve(message, most), most, &got) || !got) return false;
        message->len += got;
    }
    return true;
}

/* The parent sends a job only after the reply to the last, so a read never runs into the next. */
static bool receive(Buf *message, WorkerHeader *header) {
    message->len = 0;
    if (!read_until(message, sizeof *header)) return false;
    memcpy(header, buf_str(message).data, sizeof *header);
    return read_until(message, sizeof *header + header->size);
}

static _Noreturn void serve(const WorkerType *type) {
    is_worker = true;
    system_settle_worker();
    heap_keep_warm();
    void *state = NULL;
    Buf message = {0};
    Buf output = {0};
    bool is_heard = reply(&message, worker_greeting());
    for (WorkerHeader header; is_heard && receive(&message, &header);) {
        int64_t started_ns = clock_steady_ns();
        output.len = 0;
        system_limit_processor_time(header.deadline_ms);
        type->run(&state, str_skip(buf_str(&message), sizeof header), &output);
        is_heard = reply(&message, buf_str(&output));
        heap_give_back(started_ns);
    }
    _Exit(0);
}

void worker_main(int argc, char **argv, const WorkerType *const *types) {
    is_available = true;
    if (argc != 3 || strcmp(argv[1], WORKER_ARGUMENT) != 0) return;
    for (; *types; types++) {
        if (strcmp(argv[2], (*types)->name) == 0) serve(*types);
    }
}
