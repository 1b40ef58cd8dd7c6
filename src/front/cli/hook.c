/* The `hook` command: reads one event, and replies in time whatever happens. */
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/limits.h"
#include "ops/agents/agents.h"
#include "os/fs.h"

/* Every file is written by a rename, so ending here leaves none half made. */
static void give_up(int number) {
    (void)number;
    _exit(write(STDOUT_FILENO, HOOK_NO_CHANGE, sizeof HOOK_NO_CHANGE - 1) < 0);
}

static void start_clock(int64_t ms) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {ms / 1000, ms % 1000 * 1000}}, NULL);
}

static void stop_clock(void) { sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_IGN}, NULL); }

static bool run_hook(const Request *request, Reply *reply, Error *err) {
    Buf event = {0};
    start_clock(hook_time_limit_ms());
    if (!fs_read_all(STDIN_FILENO, S("standard input"), LIMIT_HOOK_EVENT_BYTES, &event, err)) event.len = 0;
    hook_answer(request, buf_str(&event), stop_clock, &reply->body);
    stop_clock();
    buf_free(&event);
    reply->verbatim = true;
    return true;
}

const Operation COMMAND_HOOK = {
    .name = "hook",
    .summary = "Swap an agent's whole-file read of data for its verified sidecar",
    .details = "The agent's host runs this, with an event on standard input; 'winnow install' sets that up. On any "
               "doubt, error or time-out it replies {}, which changes nothing. CONTEXT_OPTIMIZER_REPORT_SKIPS=1 makes "
               "it say why.",
    .params = (const Param[]){HOST_PARAM(PARAM_REQUIRED, "Whose event it is"), {0}},
    .run = run_hook,
    .unattended = true,
};
