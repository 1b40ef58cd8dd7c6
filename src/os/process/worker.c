#include "os/process/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/version.h"
#include "os/file.h"
#include "os/heap.h"

enum { READ_STEP = 64 << 10, MS_PER_SECOND = 1000, MICROSECONDS_PER_MS = 1000 };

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

/* SIGPROF ends the process when it has used this much more of the processor. libuv's timers count only real time. */
static void set_deadline(unsigned ms) {
    struct timeval left = {.tv_sec = ms / MS_PER_SECOND,
                           .tv_usec = (suseconds_t)(ms % MS_PER_SECOND) * MICROSECONDS_PER_MS};
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = left}, NULL);
}

static void settle_in(void) {
#ifdef __linux__
    /* It would be listed as "exe", after the link that started it. */
    prctl(PR_SET_NAME, "winnow");
#endif
    /* A crash is provided for, so it leaves no core file in the user's tree. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* A terminal sends these to the parent too, which decides what they mean. */
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    heap_keep_warm();
}

static _Noreturn void serve(const WorkerType *type) {
    is_worker = true;
    settle_in();
    void *state = NULL;
    Buf message = {0};
    Buf output = {0};
    bool is_heard = reply(&message, worker_greeting());
    for (WorkerHeader header; is_heard && receive(&message, &header);) {
        output.len = 0;
        set_deadline(header.deadline_ms);
        type->run(&state, str_skip(buf_str(&message), sizeof header), &output);
        is_heard = reply(&message, buf_str(&output));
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
