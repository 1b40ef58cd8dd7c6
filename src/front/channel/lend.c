#include "front/channel/lend.h"

#include <stdlib.h>

#include "base/limits.h"
#include "front/channel/messages.h"
#include "ops/code/lending.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/heap.h"
#include "os/process/interrupt.h"
#include "os/thread.h"

enum { NOTE_GAP_MS = 50 };

/* One thread is always left to take the next call, if only to hang up on it. */
struct Lender {
    Listener *listener;
    atomic_bool is_stopped;
    Mutex lock; /* for all below */
    Thread *threads[LIMIT_BORROWERS + 1];
    size_t thread_count;
    size_t busy;
};

typedef struct {
    Lender *lender;
    File line;
    Mutex lock; /* for all below: work on several cores asks whether to stop from each */
    int64_t next_note_ns;
    bool has_ended;
} Loan;

static bool send_note(const Loan *loan, const Note *note) {
    Buf bytes = {0};
    note_encode(note, &bytes);
    bool ok = message_send(loan->line, buf_str(&bytes), LIMIT_BORROW_REPLY_BYTES, LIMIT_BORROW_SILENT_MS);
    buf_free(&bytes);
    return ok;
}

/* The work itself sends these, so work that is stuck falls silent. Returns whether the command still waits. */
static bool show_life(Loan *loan, const Note *note) {
    mutex_lock(&loan->lock);
    loan->has_ended |= atomic_load(&loan->lender->is_stopped) || interrupt_seen();
    if (!loan->has_ended && clock_steady_ns() >= loan->next_note_ns) {
        loan->has_ended = !send_note(loan, note);
        loan->next_note_ns = clock_steady_ns() + NOTE_GAP_MS * NS_PER_MS;
    }
    bool waits = !loan->has_ended;
    mutex_unlock(&loan->lock);
    return waits;
}

static bool has_cancelled(void *context) { return !show_life(context, &(Note){.kind = NOTE_WORKING}); }

static void report(void *context, const char *stage, size_t done, size_t total) {
    show_life(context, &(Note){NOTE_WORKING, str_from(stage), .done = done, .total = total});
}

/* A command that gives up still needs the refresh, so only the server's end stops it. */
static Demand demand(void *context) {
    const Loan *loan = context;
    return atomic_load(&loan->lender->is_stopped) ? DEMAND_ABANDONED : DEMAND_USUAL;
}

static void run(Loan *loan, Request request) {
    request.adds_roots = true;
    request.progress = &(Progress){report, loan, demand};
    request.caller = &(Caller){has_cancelled, .context = loan};
    Reply reply = {0};
    Error err = {0};
    bool ok = operation_run(&request, &reply, &err);
    Note outcome = {NOTE_REPLY,
                    buf_str(&reply.body),
                    .gate_failed = reply.gate_failed,
                    .failed = reply.failed,
                    .verbatim = reply.verbatim,
                    .failure = reply.failure};
    if (!ok) outcome = (Note){NOTE_ERROR, str_from(err.message), .error = err.kind};
    /* What the system refused this process, it may allow the command. */
    bool is_our_trouble = !ok && (err.kind == ERROR_SYSTEM || err.kind == ERROR_NONE);
    if (!is_our_trouble && !has_cancelled(loan)) send_note(loan, &outcome);
    buf_free(&reply.body);
}

static void answer(Lender *lender, File line) {
    Arena arena = {0};
    Buf bytes = {0};
    Question question;
    Loan loan = {.lender = lender, .line = line};
    bool is_understood = message_receive(line, &bytes, LIMIT_BORROW_QUESTION_BYTES, LIMIT_BORROW_SILENT_MS) &&
                         question_decode(&arena, buf_str(&bytes), &question) &&
                         str_equal(question.identity, message_identity(&arena));
    if (is_understood) {
        env_adopt(&arena, &question.environment);
        fs_adopt_folder(question.folder);
        if (lending_is_ready(&question.request) && !has_cancelled(&loan)) run(&loan, question.request);
        fs_adopt_folder(S(""));
        env_adopt(NULL, NULL);
    }
    mutex_free(&loan.lock);
    buf_free(&bytes);
    arena_free(&arena);
}

static void take_calls(void *context);

static void add_thread(Lender *lender) {
    if (lender->thread_count == COUNT_OF(lender->threads) || atomic_load(&lender->is_stopped)) return;
    Thread *thread = thread_start(take_calls, lender);
    if (thread) lender->threads[lender->thread_count++] = thread;
}

/* False when this is the last thread that is free. */
static bool become_busy(Lender *lender) {
    mutex_lock(&lender->lock);
    if (lender->busy + 1 == lender->thread_count) add_thread(lender);
    bool can_be_spared = lender->busy + 1 < lender->thread_count;
    lender->busy += can_be_spared;
    mutex_unlock(&lender->lock);
    return can_be_spared;
}

static void take_calls(void *context) {
    Lender *lender = context;
    for (File line; (line = listener_accept(lender->listener)) != FILE_NONE;) {
        int64_t started_ns = clock_steady_ns();
        if (become_busy(lender)) {
            answer(lender, line);
            mutex_lock(&lender->lock);
            lender->busy--;
            mutex_unlock(&lender->lock);
        }
        file_close(line);
        heap_give_back(started_ns);
    }
}

Lender *lender_start(Listener *listener) {
    Lender *lender = memory_zeroed(1, sizeof *lender);
    lender->listener = listener;
    mutex_lock(&lender->lock);
    add_thread(lender);
    mutex_unlock(&lender->lock);
    return lender;
}

void lender_stop(Lender *lender) {
    if (!lender) return;
    mutex_lock(&lender->lock);
    atomic_store(&lender->is_stopped, true);
    mutex_unlock(&lender->lock);
    listener_stop(lender->listener);
    for (size_t i = 0; i < lender->thread_count; i++) thread_join(lender->threads[i]);
    mutex_free(&lender->lock);
    free(lender);
}
