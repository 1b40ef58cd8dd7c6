#include "os/process/workers.h"

#include <stdlib.h>

#include "os/file.h"
#include "os/process/child.h"
#include "os/process/self.h"
#include "os/thread.h"

/* For a worker whose output has ended, to learn how it did. */
enum { EXIT_WAIT_MS = 5000 };
enum { HEED_MS = 20 };

typedef struct {
    Child *child; /* NULL when none runs; a job then runs in this process */
    bool has_greeted;
    bool is_busy;
    size_t job;
    Buf message; /* that job, kept in case the child turns out to be no worker */
} Slot;

struct Workers {
    const WorkerType *type;
    Children *children;
    Slot *slots;
    size_t limit;
    size_t busy;
    size_t turn; /* where the search for a finished job starts, so that none is starved */
    bool can_start;
    const Progress *progress;
    bool is_unhurried;
    Buf output;
};

Workers *workers_new(const WorkerType *type, size_t limit) {
    Workers *workers = memory_zeroed(1, sizeof *workers);
    workers->type = type;
    workers->children = children_new();
    workers->slots = memory_zeroed(limit, sizeof *workers->slots);
    workers->limit = limit;
    workers->can_start = worker_is_available();
    return workers;
}

static void end_child(Slot *slot) {
    child_free(slot->child);
    slot->child = NULL;
    slot->has_greeted = false;
}

void workers_free(Workers *workers) {
    if (!workers) return;
    for (size_t i = 0; i < workers->limit; i++) {
        end_child(&workers->slots[i]);
        buf_free(&workers->slots[i].message);
    }
    children_free(workers->children);
    buf_free(&workers->output);
    free(workers->slots);
    free(workers);
}

void workers_heed(Workers *workers, const Progress *progress) {
    workers->progress = progress;
    workers->is_unhurried = progress_demand(progress) == DEMAND_LOW;
}

bool workers_have_room(const Workers *workers) { return workers->busy < workers->limit; }

bool workers_are_busy(const Workers *workers) { return workers->busy > 0; }

static void start_child(Workers *workers, Slot *slot) {
    const char *const argv[] = {"winnow", WORKER_ARGUMENT, workers->type->name, NULL};
    /* A job needs no files, so it is kept out of the user's folder. */
    slot->child = child_start(workers->children, &(Command){argv, self_program(), .directory = "/"});
    workers->can_start = slot->child != NULL;
    if (slot->child && workers->is_unhurried) child_lower_priority(slot->child);
}

static void send_job(Workers *workers, Slot *slot) {
    if (!slot->child && workers->can_start) start_child(workers, slot);
    if (slot->child) child_send(slot->child, buf_str(&slot->message));
}

/* Only the superuser may raise a priority again, so new workers take over the jobs. */
static void hurry_if_wanted(Workers *workers) {
    if (!workers->is_unhurried || progress_demand(workers->progress) == DEMAND_LOW) return;
    workers->is_unhurried = false;
    for (size_t i = 0; i < workers->limit; i++) {
        Slot *slot = &workers->slots[i];
        end_child(slot);
        if (slot->is_busy) send_job(workers, slot);
    }
}

void workers_submit(Workers *workers, size_t job, Str input, unsigned deadline_ms) {
    Slot *slot = workers->slots;
    while (slot->is_busy) slot++;
    slot->is_busy = true;
    slot->job = job;
    workers->busy++;
    slot->message.len = 0;
    worker_add_message(&slot->message, input, deadline_ms);
    send_job(workers, slot);
}

/* Moves the body of the first message in `received` to `body`. False while it has not all come. */
static bool take_message(Buf *received, Buf *body) {
    WorkerHeader header;
    if (received->len < sizeof header) return false;
    memcpy(&header, received->data, sizeof header);
    size_t size = sizeof header + header.size;
    if (received->len < size) return false;
    body->len = 0;
    buf_add(body, str_slice(buf_str(received), sizeof header, size));
    received->len -= size;
    memmove(received->data, received->data + size, received->len);
    return true;
}

/* One at a time in the whole process, since a job may use globals as a worker's only thread can. */
static void run_here(Workers *workers, const Slot *slot) {
    static Mutex turn;
    void *state = NULL;
    workers->output.len = 0;
    mutex_lock(&turn);
    workers->type->run(&state, str_skip(buf_str(&slot->message), sizeof(WorkerHeader)), &workers->output);
    if (state) workers->type->release(state);
    mutex_unlock(&turn);
}

static bool was_killed(Child *child) { return child_wait(child, EXIT_WAIT_MS) && child_state(child)->was_stopped; }

/* Whether the child has shown itself to be no worker of this version. One that was killed as it started has not. */
static bool fails_to_greet(Slot *slot, Buf *scratch) {
    ChildState *state = child_state(slot->child);
    if (take_message(&state->output, scratch)) {
        slot->has_greeted = str_equal(buf_str(scratch), worker_greeting());
        return !slot->has_greeted;
    }
    return state->output_has_ended && !was_killed(slot->child);
}

/* False while its job goes on. */
static bool take_result(Workers *workers, Slot *slot, WorkerResult *result) {
    *result = (WorkerResult){.job = slot->job};
    if (slot->child && !slot->has_greeted && fails_to_greet(slot, &workers->output)) {
        workers->can_start = false;
        end_child(slot);
    }
    if (!slot->child) {
        run_here(workers, slot);
        return true;
    }
    ChildState *state = child_state(slot->child);
    if (slot->has_greeted && take_message(&state->output, &workers->output)) return true;
    if (!state->output_has_ended || !state->errors_have_ended) return false;
    result->lost = true;
    result->killed = was_killed(slot->child);
    /* Its last words, such as that memory ran out, or a sanitizer's report. */
    file_write(STANDARD_ERROR, buf_str(&state->errors));
    end_child(slot);
    return true;
}

WorkerResult workers_collect(Workers *workers) {
    for (;; children_wait(workers->children, workers->is_unhurried ? HEED_MS : WAIT_FOR_EVER)) {
        hurry_if_wanted(workers);
        for (size_t tried = 0; tried < workers->limit; tried++) {
            workers->turn = (workers->turn + 1) % workers->limit;
            Slot *slot = &workers->slots[workers->turn];
            WorkerResult result;
            if (!slot->is_busy || !take_result(workers, slot, &result)) continue;
            slot->is_busy = false;
            workers->busy--;
            result.output = buf_str(&workers->output);
            return result;
        }
    }
}
