#include "guidance/catalog/mcp_process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text/text.h"
#include "guidance/bench/selector.h"
#include "os/clock.h"
#include "os/fs.h"

enum { READ_STEP = 64 << 10, COMPLAINT_BYTES = 400, GRACE_MS = 300, NAP_MS = 10 };
enum { INPUT, OUTPUT, ERRORS, STREAMS };

/* In a process group of its own, so that what a launcher such as npx starts can be ended with it. */
bool mcp_process_start(Arena *arena, Str command, int64_t timeout_ms, McpProcess *server, Error *err) {
    *server = (McpProcess){.arena = arena, .ends = {-1, -1, -1}, .timeout_ms = timeout_ms};
    const char *argv[] = {"sh", "-c",
                          str_format(server->arena, "unset " SETTING_API_KEY "; %.*s", STR_ARG(command)).data, NULL};
    int theirs[STREAMS] = {-1, -1, -1};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int code = 0;
    for (int stream = 0; stream < STREAMS && !code; stream++) {
        int ends[2] = {-1, -1};
        code = pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno;
        server->ends[stream] = ends[stream == INPUT];
        theirs[stream] = ends[stream != INPUT];
        posix_spawn_file_actions_adddup2(&actions, theirs[stream], stream);
    }
    /* A server that never reads must not hold up a write. */
    if (!code) fcntl(server->ends[INPUT], F_SETFL, O_NONBLOCK);
    if (!code) code = posix_spawn(&server->pid, "/bin/sh", &actions, &attributes, (char *const *)argv, environ);
    for (int stream = 0; stream < STREAMS; stream++) {
        if (theirs[stream] >= 0) close(theirs[stream]);
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = code;
    return !code || error_system(err, "run", command);
}

static void close_end(McpProcess *server, int stream) {
    if (server->ends[stream] >= 0) close(server->ends[stream]);
    server->ends[stream] = -1;
}

/* The end of its input asks a server to leave. The process is reaped last, so that its group's id stays its own. */
void mcp_process_stop(McpProcess *server) {
    for (int stream = 0; stream < STREAMS; stream++) close_end(server, stream);
    siginfo_t ended = {0};
    for (int waited = 0; server->pid && !ended.si_pid && waited < 2 * GRACE_MS; waited += NAP_MS) {
        if (waited == GRACE_MS) kill(-server->pid, SIGTERM);
        nanosleep(&(struct timespec){.tv_nsec = NAP_MS * NS_PER_MS}, NULL);
        waitid(P_PID, (id_t)server->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    if (server->pid) kill(-server->pid, SIGKILL);
    while (server->pid && waitpid(server->pid, NULL, 0) < 0 && errno == EINTR) continue;
    buf_free(&server->output);
    buf_free(&server->errors);
}

void mcp_process_send(const McpProcess *server, Str line) { fs_write_all(server->ends[INPUT], line); }

static bool give_up(const McpProcess *server, Str cause, Error *err) {
    Str said = text_squeeze(server->arena, buf_str(&server->errors));
    said = str_skip(said, said.len - MIN(said.len, COMPLAINT_BYTES));
    return error_set(err, ERROR_INPUT, "%.*s%s%.*s", STR_ARG(cause), said.len ? "; it said: " : "", STR_ARG(said));
}

static bool read_more(McpProcess *server, int64_t deadline, Error *err) {
    struct pollfd streams[] = {{server->ends[OUTPUT], POLLIN, 0}, {server->ends[ERRORS], POLLIN, 0}};
    int64_t left_ms = (deadline - clock_steady_ns()) / NS_PER_MS;
    if (streams[0].fd < 0 && (streams[1].fd < 0 || left_ms <= 0))
        return give_up(server, S("the server ended before it replied"), err);
    if (left_ms <= 0) {
        double seconds = (double)(server->timeout_ms * NS_PER_MS) / NS_PER_SECOND;
        return give_up(server,
                       str_format(server->arena, "the server gave no reply within %g s (--mcp-timeout)", seconds), err);
    }
    if (server->output.len + server->errors.len > LIMIT_CATALOG_FILE_BYTES)
        return give_up(server, S("the server wrote more than 64 MiB"), err);
    if (poll(streams, COUNT_OF(streams), (int)left_ms) <= 0) return true;
    for (int i = 0; i < (int)COUNT_OF(streams); i++) {
        if (!streams[i].revents) continue;
        Buf *text = i ? &server->errors : &server->output;
        ssize_t got = read(streams[i].fd, buf_reserve(text, READ_STEP), READ_STEP);
        if (got > 0) text->len += (size_t)got;
        if (got == 0 || (got < 0 && errno != EINTR)) close_end(server, OUTPUT + i);
    }
    return true;
}

bool mcp_process_next_line(McpProcess *server, int64_t asked_ns, Str *line, Error *err) {
    for (;;) {
        Str rest = str_skip(buf_str(&server->output), server->taken);
        *line = str_slice(rest, 0, str_find_char(rest, '\n'));
        if (line->len < rest.len) break;
        if (!read_more(server, asked_ns + server->timeout_ms * NS_PER_MS, err)) return false;
    }
    server->taken += line->len + 1;
    return true;
}
