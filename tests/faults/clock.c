/* Preloaded into winnow, stops the steady clock, so that any number of requests arrive within one second. It also puts
 * the date back by FAULT_DAYS_AGO. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *time) {
    const char *days = getenv("FAULT_DAYS_AGO");
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_MONOTONIC) *time = (struct timespec){.tv_sec = 1};
    if (clock == CLOCK_REALTIME && days) time->tv_sec -= strtol(days, NULL, 10) * 24 * 60 * 60;
    return result;
}

int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    (void)zone;
    struct timespec now;
    int result = clock_gettime(CLOCK_REALTIME, &now);
    *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
