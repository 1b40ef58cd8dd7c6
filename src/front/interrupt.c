#include "front/interrupt.h"

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/arena.h"

static atomic_bool seen;
static sem_t arrival;

static void note_signal(int number) {
    (void)number;
    atomic_store(&seen, true);
    sem_post(&arrival);
}

void interrupt_catch(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    sem_init(&arrival, 0, 0);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        /* nohup ignores the hang-up on purpose. */
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN) sigaction(numbers[i], &action, NULL);
    }
}

bool interrupt_seen(void) { return atomic_load(&seen); }

void interrupt_wait(void) {
    while (!interrupt_seen()) sem_wait(&arrival);
}
