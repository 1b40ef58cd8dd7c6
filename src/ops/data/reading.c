#include "ops/data/reading.h"

#include "data/select/select.h"
#include "os/clock.h"

enum { ASKING_GAP_MS = 100 };

bool reading_path(const Request *request, Str given, Str *out, Error *err) {
    *out = str_is(given, "-") && !reading_is_for_client(request) ? S("") : given;
    return select_check_local(given, err);
}

/* Only a write shows that an HTTP client has gone, so one that takes updates is sent a first one. */
static bool ask_caller(Patience *patience) {
    const Caller *caller = patience->request->caller;
    if (!caller) return false;
    if (caller->send_update && !patience->has_sent_update) {
        caller->send_update(caller->context, S("{\"partial\":true}\n"));
        patience->has_sent_update = true;
    }
    return caller->has_cancelled(caller->context);
}

static bool has_run_out(const void *context) {
    Patience *patience = (Patience *)context;
    int64_t now = clock_steady_ns();
    if (!patience->started_ns) {
        patience->started_ns = now;
        patience->next_asking_ns = now + ASKING_GAP_MS * NS_PER_MS;
    }
    patience->is_late = patience->allowed_ns && now - patience->started_ns >= patience->allowed_ns;
    if (now >= patience->next_asking_ns) {
        patience->next_asking_ns = now + ASKING_GAP_MS * NS_PER_MS;
        patience->is_cancelled |= ask_caller(patience);
    }
    return patience->is_late || patience->is_cancelled;
}

Stop patience_stop(Patience *patience) { return (Stop){has_run_out, patience}; }
