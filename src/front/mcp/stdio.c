/* The `mcp` command: one message a line on standard input and output.
 *
 * Tool calls run on a few threads, so that a ping or a cancellation never waits for one. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "front/mcp/protocol.h"
#include "ops/serving.h"
#include "os/fs.h"
#include "os/heap.h"

enum { READ_STEP = 64 << 10, THREADS_MAX = 4 };

typedef struct Job Job;
struct Job {
    Delivery delivery;
    bool started;
    Job *next;
};

typedef struct {
    Connection connection;
    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    Job *jobs; /* unfinished, oldest first */
    size_t job_count;
    pthread_t threads[THREADS_MAX];
    size_t thread_count;
    bool input_ended;
} Server;

static atomic_bool client_has_gone;

static void send_line(Str line) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    if (!fs_write_all(STDOUT_FILENO, line)) atomic_store(&client_has_gone, true);
    pthread_mutex_unlock(&turn);
}

static void free_job(Job *job) {
    arena_free(&job->delivery.arena);
    free(job);
}

/* NULL once the input has ended and no job waits. */
static Job *take_job(Server *server) {
    pthread_mutex_lock(&server->lock);
    Job *job;
    for (;;) {
        for (job = server->jobs; job && job->started;) job = job->next;
        if (job || server->input_ended) break;
        pthread_cond_wait(&server->changed, &server->lock);
    }
    if (job) job->started = true;
    pthread_mutex_unlock(&server->lock);
    return job;
}

/* The pointer that leads to `job`; for NULL, the end of the list. */
static Job **link_to(Server *server, const Job *job) {
    Job **link = &server->jobs;
    while (*link && *link != job) link = &(*link)->next;
    return link;
}

static void *work(void *context) {
    Server *server = context;
    for (Job *job; (job = take_job(server));) {
        int64_t started_ns = clock_steady_ns();
        if (!atomic_load(&client_has_gone)) protocol_answer(&job->delivery);
        pthread_mutex_lock(&server->lock);
        *link_to(server, job) = job->next;
        server->job_count--;
        pthread_mutex_unlock(&server->lock);
        free_job(job);
        heap_give_back(started_ns);
    }
    return NULL;
}

/* False when there is no thread to run it, or too many wait. The reader then answers it itself, which holds the client
 * back and loses nothing. */
static bool enqueue(Server *server, Job *job) {
    pthread_mutex_lock(&server->lock);
    if (server->thread_count < MIN(server->job_count + 1, THREADS_MAX) &&
        pthread_create(&server->threads[server->thread_count], NULL, work, server) == 0) {
        server->thread_count++;
    }
    bool accepted = server->thread_count > 0 && server->job_count < LIMIT_MCP_WAITING;
    if (accepted) {
        *link_to(server, NULL) = job;
        server->job_count++;
        pthread_cond_signal(&server->changed);
    }
    pthread_mutex_unlock(&server->lock);
    return accepted;
}

/* Work that has started runs on in silence: what it adds to the index serves the next call. */
static void cancel(Server *server, const Json *id) {
    pthread_mutex_lock(&server->lock);
    for (Job *job = server->jobs; job; job = job->next) {
        if (str_equal(json_source(json_get(job->delivery.message, "id")), json_source(id)))
            atomic_store(&job->delivery.cancelled, true);
    }
    pthread_mutex_unlock(&server->lock);
}

static void take_line(Server *server, Str line) {
    if (line.len > LIMIT_REQUEST_BYTES) {
        protocol_reject(&server->connection, RPC_INVALID_REQUEST, "the message is larger than 16 MiB");
        return;
    }
    if (str_starts(line, S("\uFEFF"))) line = str_skip(line, strlen("\uFEFF"));
    if (!str_trim(line).len) return;
    Job *job = memory_zeroed(1, sizeof *job);
    Delivery *delivery = &job->delivery;
    delivery->connection = &server->connection;
    Error err;
    if (!json_parse(&delivery->arena, S("message"), str_copy(&delivery->arena, line), &delivery->message, &err)) {
        protocol_reject(&server->connection, RPC_PARSE_ERROR, err.message);
    } else if (protocol_cancelled_id(delivery)) {
        cancel(server, protocol_cancelled_id(delivery));
    } else if (protocol_is_slow(delivery) && enqueue(server, job)) {
        return;
    } else {
        protocol_answer(delivery);
    }
    free_job(job);
}

static void read_lines(Server *server) {
    Buf line = {0};
    char *block = memory_resize(NULL, READ_STEP, 1);
    while (!atomic_load(&client_has_gone)) {
        ssize_t got = read(STDIN_FILENO, block, READ_STEP);
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) break;
        for (Str rest = {block, (size_t)got}; rest.len;) {
            size_t end = str_find_char(rest, '\n');
            /* The rest of a line that is too long is dropped as it comes. */
            if (line.len <= LIMIT_REQUEST_BYTES) buf_add(&line, str_slice(rest, 0, end));
            if (end == STR_NONE) break;
            take_line(server, buf_str(&line));
            buf_free(&line);
            line = (Buf){0};
            rest = str_skip(rest, end + 1);
        }
    }
    take_line(server, buf_str(&line));
    buf_free(&line);
    free(block);
}

static bool run_mcp(const Request *request, Reply *reply, Error *err) {
    (void)reply;
    Server server = {.connection = {request->data_dir, .send = send_line, .sessions.lock = PTHREAD_MUTEX_INITIALIZER},
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    /* Cursor leaves its variable as it is when no folder is open. */
    if (request_has(request, "repo") && !str_starts(request_text(request, "repo"), S("${"))) {
        Str *repo = &server.connection.repo;
        if (!fs_resolve(request->arena, request_text(request, "repo"), repo, err)) return false;
        if (chdir(str_c(request->arena, *repo)) != 0) return error_system(err, "enter", *repo);
    }
    heap_keep_warm();
    serving_begin();
    read_lines(&server);
    pthread_mutex_lock(&server.lock);
    server.input_ended = true;
    pthread_cond_broadcast(&server.changed);
    pthread_mutex_unlock(&server.lock);
    for (size_t i = 0; i < server.thread_count; i++) pthread_join(server.threads[i], NULL);
    serving_end();
    sessions_forget(&server.connection.sessions);
    return true;
}

const Operation COMMAND_MCP = {
    .name = "mcp",
    .summary = "Serve an agent over the Model Context Protocol, on standard input and output",
    .details = "The tools are read, grep, context, search, symbol, impact, map, preview and context_selector. 'winnow "
               "install' registers "
               "this command with the agents that it finds.",
    .params = (const Param[]){{"repo", PARAM_PATH, PARAM_LOCAL, "DIR",
                               .help = "The project (default: the enclosing git checkout, else this directory)"},
                              {0}},
    .run = run_mcp,
};
