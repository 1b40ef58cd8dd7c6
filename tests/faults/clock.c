/* Preloaded into winnow, stops the steady clock, so that any number of requests arrive within one second. It also puts
 * the date back by FAULT_DAYS_AGO. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *time) {
    const char *days = getenv("FAULT_DAYS_AGO");
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_MONOTONIC) *time = (struct timespec){.tv_sec = 1};
    if (clock == CLOCK_REALTIME && days) time->tv_sec -= strtol(days, NULL, 10) * 24 * 60 * 60;
    return result;
}
