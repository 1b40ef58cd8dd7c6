#include "os/process/child.h"

#include <signal.h>
#include <stdlib.h>

#include "os/clock.h"
#include "os/env.h"
#include "os/file.h"
#include "os/system.h"

enum { READ_STEP = 64 << 10, SIGNAL_STATUS = 128, STREAMS = 3 };

struct Children {
    uv_loop_t loop;
    uv_timer_t timer;
    bool has_loop; /* made for the first child, where its failure can be reported */
};

struct Child {
    Children *children;
    ChildState state;
    uv_process_t process;
    uv_pipe_t pipes[STREAMS]; /* our ends of its standard streams */
    size_t open_handles;
    size_t writes_under_way;
    bool input_must_end;
    ProcessGroup group; /* that it leads, while that may have members */
};

typedef struct {
    uv_write_t request;
    char bytes[];
} Write;

Children *children_new(void) { return memory_zeroed(1, sizeof(Children)); }

void children_free(Children *children) {
    if (children && children->has_loop) {
        uv_close((uv_handle_t *)&children->timer, NULL);
        uv_run(&children->loop, UV_RUN_DEFAULT);
        uv_loop_close(&children->loop);
    }
    free(children);
}

static int make_loop(Children *children) {
    if (children->has_loop) return 0;
    int result = uv_loop_init(&children->loop);
    children->has_loop = result == 0;
    return children->has_loop ? uv_timer_init(&children->loop, &children->timer) : result;
}

/* A turn of the loop may run its timer before it sleeps, and must then not sleep. */
static void on_timeout(uv_timer_t *timer) { uv_stop(timer->loop); }

void children_wait(Children *children, int64_t timeout_ms) {
    if (timeout_ms != WAIT_FOR_EVER) {
        uv_update_time(&children->loop);
        uv_timer_start(&children->timer, on_timeout, (uint64_t)timeout_ms, 0);
    }
    uv_run(&children->loop, UV_RUN_ONCE);
    uv_timer_stop(&children->timer);
}

static void on_closed(uv_handle_t *handle) {
    Child *child = handle->data;
    child->open_handles--;
}

static void close_handle(void *handle) {
    if (!uv_is_closing(handle)) uv_close(handle, on_closed);
}

static void leave_group(Child *child) {
    if (child->group) system_group_release(child->group);
    child->group = 0;
}

static void on_exited(uv_process_t *process, int64_t code, int signal) {
    Child *child = process->data;
    child->state.has_exited = true;
    child->state.status = signal ? SIGNAL_STATUS + signal : (int)code;
    child->state.was_stopped = signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
    /* The number of a group that is empty may be given to a stranger. */
    if (child->group && !system_group_signal(child->group, 0)) leave_group(child);
}

static bool is_output(const Child *child, const void *pipe) { return pipe == &child->pipes[STANDARD_OUTPUT]; }

static Buf *text_of(Child *child, const void *pipe) {
    return is_output(child, pipe) ? &child->state.output : &child->state.errors;
}

static void offer_room(uv_handle_t *pipe, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    *room = uv_buf_init(buf_reserve(text_of(pipe->data, pipe), READ_STEP), READ_STEP);
}

static void on_read(uv_stream_t *pipe, ssize_t got, const uv_buf_t *room) {
    (void)room;
    Child *child = pipe->data;
    if (got >= 0) {
        text_of(child, pipe)->len += (size_t)got;
        return;
    }
    if (is_output(child, pipe)) {
        child->state.output_has_ended = true;
    } else {
        child->state.errors_have_ended = true;
    }
    close_handle(pipe);
}

/* Pipes, where libuv would make sockets: a script cannot open /dev/stderr on a socket, and sandboxes forbid some calls
 * on them. */
static int connect_stream(Child *child, File stream, File *theirs) {
    enum { READ_END, WRITE_END };
    File ends[2];
    bool is_input = stream == STANDARD_INPUT;
    int result = is_input ? uv_pipe(ends, 0, UV_NONBLOCK_PIPE) : uv_pipe(ends, UV_NONBLOCK_PIPE, 0);
    if (result < 0) return result;
    File ours = ends[is_input ? WRITE_END : READ_END];
    *theirs = ends[is_input ? READ_END : WRITE_END];
    result = uv_pipe_open(&child->pipes[stream], ours);
    if (result < 0) file_close(ours);
    if (result < 0 || is_input) return result;
    return uv_read_start((uv_stream_t *)&child->pipes[stream], offer_room, on_read);
}

static bool spawn(Arena *scratch, Child *child, const Command *command, const File *theirs) {
    uv_stdio_container_t streams[STREAMS];
    for (File stream = 0; stream < STREAMS; stream++) {
        streams[stream].flags = UV_INHERIT_FD;
        streams[stream].data.fd = theirs[stream];
    }
    uv_process_options_t options = {
        .exit_cb = on_exited,
        .env = (char **)env_for_child(scratch, command->environment),
        .cwd = command->directory,
        .stdio_count = STREAMS,
        .stdio = streams,
    };
    if (!system_set_command(scratch, command, &options)) return false;
    int result = uv_spawn(&child->children->loop, &child->process, &options);
    /* The handle is open even after a failure. */
    child->process.data = child;
    child->open_handles++;
    if (result == 0 && command->takes_descendants) child->group = system_group_of(&child->process);
    return native_ok(result);
}

/* The pipe then ends at once. */
static bool redirect_output(const char *path, File *theirs) {
    file_close(*theirs);
    return file_open_log(str_from(path), LOG_NEW, theirs);
}

static void release(Child *child) {
    leave_group(child);
    for (File stream = 0; stream < STREAMS; stream++) close_handle(&child->pipes[stream]);
    if (child->process.data) close_handle(&child->process);
    while (child->open_handles) uv_run(&child->children->loop, UV_RUN_NOWAIT);
    buf_free(&child->state.output);
    buf_free(&child->state.errors);
    free(child);
}

Child *child_start(Children *children, const Command *command) {
    if (!native_ok(make_loop(children))) return NULL;
    Child *child = memory_zeroed(1, sizeof *child);
    child->children = children;
    File theirs[STREAMS] = {FILE_NONE, FILE_NONE, FILE_NONE};
    int result = 0;
    for (File stream = 0; stream < STREAMS; stream++) {
        uv_pipe_init(&children->loop, &child->pipes[stream], false);
        child->pipes[stream].data = child;
        child->open_handles++;
        if (result == 0) result = connect_stream(child, stream, &theirs[stream]);
    }
    Arena scratch = {0};
    bool ok = native_ok(result);
    if (ok && command->output_file) ok = redirect_output(command->output_file, &theirs[STANDARD_OUTPUT]);
    ok = ok && spawn(&scratch, child, command, theirs);
    int cause = errno;
    arena_free(&scratch);
    for (File stream = 0; stream < STREAMS; stream++) file_close(theirs[stream]);
    if (!ok) release(child);
    errno = cause;
    return ok ? child : NULL;
}

static void send_signal(Child *child, int signal) {
    if (child->group) {
        system_group_signal(child->group, signal);
    } else if (!child->state.has_exited) {
        uv_process_kill(&child->process, signal);
    }
}

void child_free(Child *child) {
    if (!child) return;
    send_signal(child, SIGKILL);
    child_wait(child, WAIT_FOR_EVER);
    release(child);
}

ChildState *child_state(Child *child) { return &child->state; }

static void end_input_if_due(Child *child) {
    if (child->input_must_end && !child->writes_under_way) close_handle(&child->pipes[STANDARD_INPUT]);
}

static void on_written(uv_write_t *request, int result) {
    (void)result;
    Child *child = request->handle->data;
    child->writes_under_way--;
    end_input_if_due(child);
    free(request);
}

void child_send(Child *child, Str bytes) {
    uv_stream_t *input = (uv_stream_t *)&child->pipes[STANDARD_INPUT];
    if (child->input_must_end || !bytes.len) return;
    /* Most messages fit in the pipe, and need no copy. */
    uv_buf_t part = uv_buf_init((char *)bytes.data, (unsigned)bytes.len);
    int written = uv_try_write(input, &part, 1);
    if (written > 0) bytes = str_skip(bytes, (size_t)written);
    if (!bytes.len) return;
    Write *rest = memory_resize(NULL, sizeof *rest + bytes.len, 1);
    part = uv_buf_init(memcpy(rest->bytes, bytes.data, bytes.len), (unsigned)bytes.len);
    if (uv_write(&rest->request, input, &part, 1, on_written) == 0) {
        child->writes_under_way++;
    } else {
        free(rest);
    }
}

void child_end_input(Child *child) {
    child->input_must_end = true;
    end_input_if_due(child);
}

void child_ask_to_stop(Child *child) { send_signal(child, SIGTERM); }

bool child_wait(Child *child, int64_t timeout_ms) {
    int64_t started_ns = clock_steady_ns();
    while (!child->state.has_exited) {
        int64_t left_ms = timeout_ms - (clock_steady_ns() - started_ns) / NS_PER_MS;
        if (timeout_ms != WAIT_FOR_EVER && left_ms <= 0) return false;
        children_wait(child->children, timeout_ms == WAIT_FOR_EVER ? WAIT_FOR_EVER : left_ms);
    }
    return true;
}

void child_lower_priority(Child *child) { native_lower_priority(child->process.pid); }
