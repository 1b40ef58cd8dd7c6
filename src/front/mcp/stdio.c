/* The `mcp` command: one message a line on standard input and output.
 *
 * Tool calls run on a few threads, so that a ping or a cancellation never waits for one. */
#include <stdlib.h>

#include "base/limits.h"
#include "base/text/path.h"
#include "front/mcp/protocol.h"
#include "front/serving.h"
#include "ops/code/operations.h"
#include "ops/code/remote/answer.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/fs.h"
#include "os/heap.h"
#include "os/thread.h"

enum { READ_STEP = 64 << 10, THREADS_MAX = 4 };

typedef struct Job Job;
struct Job {
    Delivery delivery;
    bool started;
    Job *next;
};

typedef struct {
    Connection connection;
    Mutex lock; /* for all below */
    Condition changed;
    Job *jobs; /* unfinished, oldest first */
    size_t job_count;
    Thread *threads[THREADS_MAX];
    size_t thread_count;
    bool input_ended;
} Server;

static atomic_bool client_has_gone;

static void send_line(void *context, Str line) {
    (void)context;
    static Mutex turn;
    mutex_lock(&turn);
    if (!file_write(STANDARD_OUTPUT, line)) atomic_store(&client_has_gone, true);
    mutex_unlock(&turn);
}

static void free_job(Job *job) {
    arena_free(&job->delivery.arena);
    free(job);
}

/* NULL once the input has ended and no job waits. */
static Job *take_job(Server *server) {
    mutex_lock(&server->lock);
    Job *job;
    for (;;) {
        for (job = server->jobs; job && job->started;) job = job->next;
        if (job || server->input_ended) break;
        condition_wait(&server->changed, &server->lock);
    }
    if (job) job->started = true;
    mutex_unlock(&server->lock);
    return job;
}

/* The pointer that leads to `job`; for NULL, the end of the list. */
static Job **link_to(Server *server, const Job *job) {
    Job **link = &server->jobs;
    while (*link && *link != job) link = &(*link)->next;
    return link;
}

static void work(void *context) {
    Server *server = context;
    for (Job *job; (job = take_job(server));) {
        int64_t started_ns = clock_steady_ns();
        if (!atomic_load(&client_has_gone)) protocol_answer(&job->delivery);
        mutex_lock(&server->lock);
        *link_to(server, job) = job->next;
        server->job_count--;
        mutex_unlock(&server->lock);
        free_job(job);
        heap_give_back(started_ns);
    }
}

/* False when there is no thread to run it, or too many wait. The reader then answers it itself, which holds the client
 * back and loses nothing. */
static bool enqueue(Server *server, Job *job) {
    mutex_lock(&server->lock);
    bool wants_thread = server->thread_count <= server->job_count && server->thread_count < THREADS_MAX;
    Thread *thread = wants_thread ? thread_start(work, server) : NULL;
    if (thread) server->threads[server->thread_count++] = thread;
    bool accepted = server->thread_count > 0 && server->job_count < LIMIT_MCP_WAITING;
    if (accepted) {
        *link_to(server, NULL) = job;
        server->job_count++;
        condition_wake_one(&server->changed);
    }
    mutex_unlock(&server->lock);
    return accepted;
}

/* Work that has started runs on in silence: what it adds to the index serves the next call. */
static void cancel(Server *server, const Json *id) {
    mutex_lock(&server->lock);
    for (Job *job = server->jobs; job; job = job->next) {
        if (str_equal(json_source(json_get(job->delivery.message, "id")), json_source(id)))
            atomic_store(&job->delivery.cancelled, true);
    }
    mutex_unlock(&server->lock);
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
        size_t got;
        if (!file_read(STANDARD_INPUT, block, READ_STEP, &got) || !got) break;
        for (Str rest = {block, got}; rest.len;) {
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

/* The first is the project, and becomes the working directory. */
static bool take_repos(const Request *request, ServedRepos *repos, Error *err) {
    const StrList *given = request_list(request, "repo");
    repos->remotes = *request_list(request, "remote");
    if (!remotes_check(request, err)) return false;
    for (size_t i = 0; i < given->count; i++) {
        /* Cursor leaves its variable as it is when no folder is open. */
        if (str_starts(given->items[i], S("${"))) continue;
        ServedRepo repo = {.written = given->items[i]};
        if (!code_settle_address(request->arena, repo.written, &repo.address, err)) return false;
        while (str_ends(repo.written, S("/"))) repo.written.len--;
        vec_push(request->arena, repos, repo);
    }
    Str first = repos->count ? repos->items[0].address : S("");
    bool is_path = path_is_absolute(first);
    return !is_path || fs_enter(first) || error_system(err, "enter", first);
}

static bool run_mcp(const Request *request, Reply *reply, Error *err) {
    (void)reply;
    Server server = {.connection = {request->data_dir, .send = send_line}};
    if (!take_repos(request, &server.connection.repos, err)) return false;
    serving_begin();
    const ServedRepos *repos = &server.connection.repos;
    StrList projects = {0};
    for (size_t i = 0; i < repos->count; i++) vec_push(request->arena, &projects, repos->items[i].address);
    serving_warm_up(request->data_dir, &projects);
    read_lines(&server);
    mutex_lock(&server.lock);
    server.input_ended = true;
    condition_wake_all(&server.changed);
    mutex_unlock(&server.lock);
    for (size_t i = 0; i < server.thread_count; i++) thread_join(server.threads[i]);
    serving_end();
    sessions_free(&server.connection.sessions);
    condition_free(&server.changed);
    mutex_free(&server.lock);
    return true;
}

const Operation COMMAND_MCP = {
    .name = "mcp",
    .summary = "Serve an agent over the Model Context Protocol, on standard input and output",
    .details =
        "The tools are read, grep, context, search, symbol, impact, trace, map, preview, query and context_selector. "
        "'winnow install' registers this command with the agents that it finds.",
    .params = (const Param[]){{"repo", PARAM_PATH, PARAM_LOCAL | PARAM_REPEATED, "DIR",
                               .help = "The project (default: the enclosing git checkout, else this directory)"},
                              REMOTE_PARAM,
                              {0}},
    .run = run_mcp,
};
