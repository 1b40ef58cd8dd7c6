#include "os/net/recorder.h"

#include <civetweb.h>
#include <stdlib.h>

#include "base/buf.h"
#include "os/clock.h"
#include "os/net/address.h"
#include "os/thread.h"

#define LOOPBACK "127.0.0.1"

/* Whatever comes past the limit, in all requests together, is dropped. */
enum { BYTES_MAX = 64 << 20, CHUNK_BYTES = 8192, NAP_MS = 5 };

struct Recorder {
    struct mg_context *civet;
    int port;
    atomic_bool has_stopped;
    /* These are the one worker's, until it has stopped. */
    Arena arena;
    StrList bodies;
    size_t bytes;
};

static int record(struct mg_connection *connection) {
    Recorder *recorder = mg_get_request_info(connection)->user_data;
    Buf body = {0};
    char chunk[CHUNK_BYTES];
    for (int got; recorder->bytes < BYTES_MAX && (got = mg_read(connection, chunk, sizeof chunk)) > 0;) {
        buf_add(&body, (Str){chunk, (size_t)got});
        recorder->bytes += (size_t)got;
    }
    if (body.len) vec_push(&recorder->arena, &recorder->bodies, buf_finish(&body, &recorder->arena));
    mg_send_http_error(connection, 400, "%s", "recorded");
    return 1;
}

bool recorder_start(Recorder **out, Error *err) {
    const char *settings[] = {"listening_ports", "127.0.0.1:0", "num_threads", "1", "request_timeout_ms", "5000", NULL};
    Recorder *recorder = memory_zeroed(1, sizeof *recorder);
    mg_init_library(0);
    recorder->civet = mg_start(&(struct mg_callbacks){.begin_request = record}, recorder, settings);
    if (!recorder->civet) {
        mg_exit_library();
        free(recorder);
        return error_set(err, ERROR_SYSTEM, "cannot listen on " LOOPBACK);
    }
    struct mg_server_port bound = {0};
    mg_get_server_ports(recorder->civet, 1, &bound);
    recorder->port = bound.port;
    *out = recorder;
    return true;
}

Str recorder_url(Arena *arena, const Recorder *recorder) {
    return str_format(arena, "http://" LOOPBACK ":%d", recorder->port);
}

static void stop_civet(void *context) {
    Recorder *recorder = context;
    mg_stop(recorder->civet);
    atomic_store(&recorder->has_stopped, true);
}

StrList recorder_stop(Arena *arena, Recorder *recorder) {
    Thread *stopper = thread_start(stop_civet, recorder);
    if (!stopper) stop_civet(recorder);
    /* civetweb looks at its stop flag every two seconds, or when someone connects. */
    while (!atomic_load(&recorder->has_stopped) && address_knock(S(LOOPBACK), recorder->port)) clock_sleep_ms(NAP_MS);
    thread_join(stopper);
    mg_exit_library();
    StrList bodies = {0};
    for (size_t i = 0; i < recorder->bodies.count; i++)
        vec_push(arena, &bodies, str_copy(arena, recorder->bodies.items[i]));
    arena_free(&recorder->arena);
    free(recorder);
    return bodies;
}
