#include "os/process/alarm.h"

#include <stdlib.h>

#include "os/clock.h"
#include "os/file.h"
#include "os/thread.h"

static struct {
    Thread *thread;
    int64_t rings_ns;
    Str last_word;
    Mutex lock; /* for the rest; held while it rings */
    Condition changed;
    bool is_cancelled;
} pending;

static void wait_and_ring(void *unused) {
    (void)unused;
    mutex_lock(&pending.lock);
    while (!pending.is_cancelled) {
        int64_t left_ns = pending.rings_ns - clock_steady_ns();
        if (left_ns <= 0) _Exit(file_write(STANDARD_OUTPUT, pending.last_word) ? EXIT_SUCCESS : EXIT_FAILURE);
        condition_wait_at_most(&pending.changed, &pending.lock, left_ns);
    }
    mutex_unlock(&pending.lock);
}

void alarm_set(int64_t ms, Str last_word) {
    pending.rings_ns = clock_steady_ns() + MIN(ms, INT32_MAX) * NS_PER_MS;
    pending.last_word = last_word;
    pending.thread = thread_start(wait_and_ring, NULL);
}

void alarm_cancel(void) {
    mutex_lock(&pending.lock);
    pending.is_cancelled = true;
    condition_wake_one(&pending.changed);
    mutex_unlock(&pending.lock);
    thread_join(pending.thread);
    pending.thread = NULL;
}
