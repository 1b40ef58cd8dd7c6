#include "front/http/metrics.h"

#include "os/thread.h"

typedef struct {
    const char *method;
    const char *route;
    int status;
    unsigned long long count;
} Counter;

static Mutex lock;
static Arena arena;
static VEC(Counter) counters;

static const char *method_label(Str method) {
    static const char *const METHODS[] = {"GET", "POST", "HEAD"};
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (str_is(method, METHODS[i])) return METHODS[i];
    }
    return "other";
}

static bool is_same(const Counter *a, const Counter *b) {
    return a->status == b->status && strcmp(a->method, b->method) == 0 && strcmp(a->route, b->route) == 0;
}

void metrics_count(Str method, const char *route, int status) {
    Counter wanted = {method_label(method), route, status, 0};
    size_t at = 0;
    mutex_lock(&lock);
    while (at < counters.count && !is_same(&counters.items[at], &wanted)) at++;
    if (at == counters.count) vec_push(&arena, &counters, wanted);
    counters.items[at].count++;
    mutex_unlock(&lock);
}

void metrics_write(Buf *out) {
    buf_add_c(out, "# HELP loded_requests_total HTTP requests answered.\n# TYPE loded_requests_total counter\n");
    mutex_lock(&lock);
    for (size_t i = 0; i < counters.count; i++) {
        const Counter *counter = &counters.items[i];
        buf_format(out, "loded_requests_total{method=\"%s\",path=\"%s\",status=\"%d\"} %llu\n", counter->method,
                   counter->route, counter->status, counter->count);
    }
    mutex_unlock(&lock);
}
