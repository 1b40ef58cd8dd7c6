#include "os/workers.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/heap.h"

enum { CHILD_SOCKET = 3, STUCK_AFTER_MS = 1000, RESTARTS_MAX = 5, SEND_SECONDS_MAX = 30 };

typedef struct {
    uint64_t size;
    uint64_t deadline_ms;
} Header;

typedef struct {
    pid_t pid; /* 0 when not running */
    int socket;
    bool busy;
    size_t job;
    Buf input; /* of that job, kept for a restart */
    unsigned deadline_ms;
    unsigned restarts;
    int64_t used_ns; /* its processor time at the last look; -1 before the first */
} Child;

struct Workers {
    WorkerFunction *function;
    Child *children;
    struct pollfd *waits;
    size_t limit;
    size_t busy;
    size_t turn; /* where the search for a finished child starts, so that none is starved */
    Buf output;
};

static bool receive_all(int socket, char *into, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, into + done, size - done, MSG_WAITALL);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) done += (size_t)got;
    }
    return true;
}

/* In one call where it can be, so that the other side wakes once. */
static bool send_message(int socket, Str body, unsigned deadline_ms) {
    Header header = {body.len, deadline_ms};
    for (Str head = {(const char *)&header, sizeof header}; head.len || body.len;) {
        struct iovec parts[] = {{(char *)head.data, head.len}, {(char *)body.data, body.len}};
        ssize_t sent = sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        size_t done = (size_t)MAX(sent, 0);
        body = str_skip(body, done - MIN(done, head.len));
        head = str_skip(head, done);
    }
    return true;
}

static bool receive_message(int socket, Header *header, Buf *body) {
    body->len = 0;
    if (!receive_all(socket, (char *)header, sizeof *header) || header->size > UINT32_MAX) return false;
    if (!receive_all(socket, buf_reserve(body, header->size), header->size)) return false;
    body->len = header->size;
    return true;
}

/* SIGPROF ends the process when the time is used up. */
static void set_deadline(uint64_t ms) {
    struct itimerval timer = {.it_value = {.tv_sec = (time_t)(ms / 1000), .tv_usec = (suseconds_t)(ms % 1000 * 1000)}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static void detach_from_parent(int socket) {
    dup2(socket, CHILD_SOCKET);
    closefrom(CHILD_SOCKET + 1);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPROF, SIG_DFL);
}

static _Noreturn void serve(WorkerFunction *function, int socket) {
    detach_from_parent(socket);
    heap_keep_warm();
    void *state = NULL;
    Buf input = {0};
    Buf output = {0};
    for (Header header; receive_message(CHILD_SOCKET, &header, &input);) {
        output.len = 0;
        set_deadline(header.deadline_ms);
        function(&state, buf_str(&input), &output);
        if (!send_message(CHILD_SOCKET, buf_str(&output), 0)) break;
    }
    _exit(0);
}

static bool start(const Workers *workers, Child *child, Error *err) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_system(err, "start", S("a worker process"));
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        serve(workers->function, ends[1]);
    }
    if (pid < 0) {
        error_from_errno(err, "start", S("a worker process"));
        close(ends[0]);
    } else {
        child->pid = pid;
        child->socket = ends[0];
        setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){SEND_SECONDS_MAX, 0}, sizeof(struct timeval));
    }
    close(ends[1]);
    return pid > 0;
}

/* Returns whether SIGKILL ended it. One that is dead already keeps its own cause. */
static bool stop(Child *child) {
    if (!child->pid) return false;
    close(child->socket);
    kill(child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) continue;
    child->pid = 0;
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

Workers *workers_new(WorkerFunction *function, size_t limit) {
    Workers *workers = memory_zeroed(1, sizeof *workers);
    workers->function = function;
    workers->limit = limit;
    workers->children = memory_zeroed(limit, sizeof *workers->children);
    workers->waits = memory_zeroed(limit, sizeof *workers->waits);
    return workers;
}

void workers_free(Workers *workers) {
    if (!workers) return;
    for (size_t i = 0; i < workers->limit; i++) {
        stop(&workers->children[i]);
        buf_free(&workers->children[i].input);
    }
    buf_free(&workers->output);
    free(workers->children);
    free(workers->waits);
    free(workers);
}

bool workers_have_room(const Workers *workers) { return workers->busy < workers->limit; }

bool workers_are_busy(const Workers *workers) { return workers->busy > 0; }

static void send_job(Child *child) {
    child->used_ns = -1;
    /* If this fails the child is gone, which workers_collect then reports. */
    if (!send_message(child->socket, buf_str(&child->input), child->deadline_ms)) shutdown(child->socket, SHUT_RDWR);
}

bool workers_submit(Workers *workers, size_t job, Str input, unsigned deadline_ms, Error *err) {
    Child *child = workers->children;
    while (child->busy) child++;
    if (!child->pid && !start(workers, child, err)) return false;
    child->busy = true;
    child->job = job;
    workers->busy++;
    child->input.len = 0;
    buf_add(&child->input, input);
    child->deadline_ms = deadline_ms;
    child->restarts = 0;
    send_job(child);
    return true;
}

/* A fork can inherit a lock that another thread held, and then waits for ever, using none of its deadline. A job only
 * computes, so one that has stopped using the processor is given to a new child. */
static void restart_if_stuck(const Workers *workers, Child *child) {
    clockid_t clock;
    if (!child->busy || clock_getcpuclockid(child->pid, &clock) != 0) return;
    int64_t before = child->used_ns;
    child->used_ns = clock_read(clock);
    if (child->used_ns != before) return;
    Child stuck = *child;
    Error ignored;
    if (child->restarts++ < RESTARTS_MAX && start(workers, child, &ignored)) {
        stop(&stuck);
        send_job(child);
    } else {
        kill(child->pid, SIGKILL);
    }
}

static bool poll_children(Workers *workers) {
    for (size_t i = 0; i < workers->limit; i++) {
        const Child *child = &workers->children[i];
        workers->waits[i] = (struct pollfd){.fd = child->busy ? child->socket : -1, .events = POLLIN};
    }
    int ready = poll(workers->waits, workers->limit, STUCK_AFTER_MS);
    for (size_t i = 0; !ready && i < workers->limit; i++) restart_if_stuck(workers, &workers->children[i]);
    return ready > 0;
}

static Child *wait_for_any(Workers *workers) {
    while (!poll_children(workers)) continue;
    do {
        workers->turn = workers->turn + 1 < workers->limit ? workers->turn + 1 : 0;
    } while (!workers->waits[workers->turn].revents);
    return &workers->children[workers->turn];
}

WorkerResult workers_collect(Workers *workers) {
    Child *child = wait_for_any(workers);
    Header header;
    bool lost = !receive_message(child->socket, &header, &workers->output);
    bool killed = lost && stop(child);
    child->busy = false;
    workers->busy--;
    return (WorkerResult){child->job, lost, killed, buf_str(&workers->output)};
}
