/* libuv's mutexes and conditions have no static form, so each is made when it is first used. */
#include "os/thread.h"

#include <stdlib.h>

#include "os/native.h"

enum { STACK_BYTES = 8 << 20 };

struct Thread {
    uv_thread_t native;
};

Thread *thread_start(void (*run)(void *context), void *context) {
    Thread *thread = memory_zeroed(1, sizeof *thread);
    const uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_BYTES};
    if (uv_thread_create_ex(&thread->native, &options, run, context) == 0) return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread) {
    if (thread) uv_thread_join(&thread->native);
    free(thread);
}

void thread_give_way(void) {
#if defined(__linux__) && !defined(WINNOW_PORTABLE)
    /* Linux has a priority for each thread, and takes 0 for the calling one. */
    native_lower_priority(0);
#endif
}

static void free_native_mutex(uv_mutex_t *native) {
    if (native) uv_mutex_destroy(native);
    free(native);
}

static uv_mutex_t *native_mutex(Mutex *mutex) {
    void *known = atomic_load(&mutex->native);
    if (known) return known;
    uv_mutex_t *made = memory_zeroed(1, sizeof *made);
    memory_checked(uv_mutex_init(made) == 0 ? made : NULL);
    if (atomic_compare_exchange_strong(&mutex->native, &known, made)) return made;
    /* Another thread was first. */
    free_native_mutex(made);
    return known;
}

void mutex_lock(Mutex *mutex) { uv_mutex_lock(native_mutex(mutex)); }

void mutex_unlock(Mutex *mutex) { uv_mutex_unlock(native_mutex(mutex)); }

void mutex_free(Mutex *mutex) { free_native_mutex(atomic_exchange(&mutex->native, NULL)); }

static uv_cond_t *native_condition(Condition *condition) {
    if (condition->native) return condition->native;
    uv_cond_t *made = memory_zeroed(1, sizeof *made);
    condition->native = made;
    return memory_checked(uv_cond_init(made) == 0 ? made : NULL);
}

void condition_wait(Condition *condition, Mutex *mutex) {
    uv_cond_wait(native_condition(condition), native_mutex(mutex));
}

void condition_wait_at_most(Condition *condition, Mutex *mutex, int64_t ns) {
    (void)uv_cond_timedwait(native_condition(condition), native_mutex(mutex), (uint64_t)MAX(ns, 0));
}

void condition_wake_one(Condition *condition) { uv_cond_signal(native_condition(condition)); }

void condition_wake_all(Condition *condition) { uv_cond_broadcast(native_condition(condition)); }

void condition_free(Condition *condition) {
    if (condition->native) uv_cond_destroy(condition->native);
    free(condition->native);
    condition->native = NULL;
}

void once_run(Once *once, void (*run)(void)) {
    if (atomic_load(&once->done)) return;
    mutex_lock(&once->lock);
    if (!atomic_load(&once->done)) run();
    atomic_store(&once->done, true);
    mutex_unlock(&once->lock);
}
