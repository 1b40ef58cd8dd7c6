/* Linked in by `make coverage` alone, so that a worker's lines are counted: it writes its counts at _Exit, and
 * is given the time to do so before it is killed. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAP_US = 2000, NAPS_MAX = 500 };

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker and gcov chose these names. */
void __gcov_dump(void);
_Noreturn void __real__Exit(int status);
_Noreturn void __wrap__Exit(int status);
int __real_kill(pid_t pid, int number);
int __wrap_kill(pid_t pid, int number);

void __wrap__Exit(int status) {
    __gcov_dump();
    __real__Exit(status);
}

int __wrap_kill(pid_t pid, int number) {
    for (int naps = 0; number == SIGKILL && pid > 0 && naps < NAPS_MAX; naps++) {
        siginfo_t ended = {0};
        if (waitid(P_PID, (id_t)pid, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid) break;
        usleep(NAP_US);
    }
    return __real_kill(pid, number);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
