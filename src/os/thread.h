/* Threads, and what they wait on. A Mutex, a Condition and a Once are ready for use when zeroed, and must not be copied
 * after that. One that is not static is released with its _free function. */
#ifndef OS_THREAD_H
#define OS_THREAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Thread Thread;

/* NULL when the system has no thread to give. Its stack is as large as a main thread's, which deeply nested input
 * needs. */
Thread *thread_start(void (*run)(void *context), void *context);
/* Waits for it to end, and releases it. Takes NULL. */
void thread_join(Thread *thread);
/* Lowers the calling thread's priority for good, on Linux. Elsewhere it does nothing. */
void thread_give_way(void);

typedef struct {
    _Atomic(void *) native;
} Mutex;

void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);
void mutex_free(Mutex *mutex);

/* Every call on one Condition but the last is made with the same Mutex locked. A wait may end for no reason. */
typedef struct {
    void *native;
} Condition;

void condition_wait(Condition *condition, Mutex *mutex);
void condition_wait_at_most(Condition *condition, Mutex *mutex, int64_t ns);
void condition_wake_one(Condition *condition);
void condition_wake_all(Condition *condition);
void condition_free(Condition *condition);

/* Always static. */
typedef struct {
    atomic_bool done;
    Mutex lock;
} Once;

/* Calls `run` the first time. No caller returns before that call has. */
void once_run(Once *once, void (*run)(void));

#endif
