#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buf.h"
#include "os/clock.h"
#include "os/fs.h"

enum { READ_STEP = 64 << 10, STREAMS = 2, SIGNAL_STATUS = 128 };

static Str variable_name(const char *setting) { return (Str){setting, strcspn(setting, "=")}; }

static char **build_environment(Arena *arena, const char *const *changes) {
    VEC(const char *) all = {0};
    for (char **setting = environ; *setting; setting++) {
        bool changed = false;
        for (const char *const *change = changes; change && *change; change++) {
            changed |= str_equal(variable_name(*change), variable_name(*setting));
        }
        if (!changed) vec_push(arena, &all, *setting);
    }
    for (const char *const *change = changes; change && *change; change++) {
        if (strchr(*change, '=')) vec_push(arena, &all, *change);
    }
    vec_push(arena, &all, NULL);
    return (char **)all.items;
}

/* Returns 0 or an errno value. */
static int spawn(Arena *arena, const Command *command, int input, int output, int errors, pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0) {
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    } else {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (command->directory) posix_spawn_file_actions_addchdir_np(&actions, command->directory);
    int code = posix_spawnp(pid, command->argv[0], &actions, NULL, (char *const *)command->argv,
                            build_environment(arena, command->environment));
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* Reads both streams to their ends. False when the time ran out first. */
static bool drain(struct pollfd *streams, Buf *texts, int timeout_ms) {
    int64_t deadline = clock_steady_ns() + timeout_ms * NS_PER_MS;
    while (streams[0].fd >= 0 || streams[1].fd >= 0) {
        int64_t left_ms = (deadline - clock_steady_ns()) / NS_PER_MS;
        if (timeout_ms && left_ms <= 0) return false;
        if (poll(streams, STREAMS, timeout_ms ? (int)left_ms : -1) <= 0) continue;
        for (size_t i = 0; i < STREAMS; i++) {
            if (!streams[i].revents) continue;
            ssize_t got = read(streams[i].fd, buf_reserve(&texts[i], READ_STEP), READ_STEP);
            if (got > 0) texts[i].len += (size_t)got;
            if (got == 0 || (got < 0 && errno != EINTR)) streams[i].fd = -1;
        }
    }
    return true;
}

static void close_end(int fd) {
    if (fd >= 0) close(fd);
}

static bool collect(Arena *arena, const Command *command, pid_t pid, struct pollfd *streams, CommandResult *out,
                    Error *err) {
    Buf texts[STREAMS] = {{0}};
    bool finished = drain(streams, texts, command->timeout_ms);
    if (!finished) kill(pid, SIGKILL);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
    out->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
    out->output = buf_finish(&texts[0], arena);
    out->errors = buf_finish(&texts[1], arena);
    return finished ||
           error_set(err, ERROR_LIMIT, "%s did not finish within %d ms", command->argv[0], command->timeout_ms);
}

/* A file in memory, so that the program can read at its own pace while its output is collected. */
static bool hold_input(Str input, int *fd) {
    if (!input.len) return true;
    *fd = memfd_create("input", MFD_CLOEXEC);
    return *fd >= 0 && fs_write_all(*fd, input) && lseek(*fd, 0, SEEK_SET) == 0;
}

bool process_run(Arena *arena, const Command *command, CommandResult *out, Error *err) {
    int input = -1;
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    pid_t pid = 0;
    bool piped = hold_input(command->input, &input) && pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0;
    int code = piped ? spawn(arena, command, input, output[1], errors[1], &pid) : errno;
    close_end(input);
    close_end(output[1]);
    close_end(errors[1]);
    struct pollfd streams[STREAMS] = {{.fd = output[0], .events = POLLIN}, {.fd = errors[0], .events = POLLIN}};
    errno = code;
    bool ok =
        code ? error_system(err, "run", str_from(command->argv[0])) : collect(arena, command, pid, streams, out, err);
    close_end(output[0]);
    close_end(errors[0]);
    return ok;
}

bool process_own_path(Arena *arena, Str *out, Error *err) { return fs_resolve(arena, S("/proc/self/exe"), out, err); }
