#include "ops/data/reading.h"

#include "data/select/select.h"
#include "os/clock.h"

enum { ASKING_GAP_MS = 100 };

bool reading_path(const Request *request, Str given, Str *out, Error *err) {
    bool is_from_client = request->is_tool_call || request->roots;
    *out = str_is(given, "-") && !is_from_client ? S("") : given;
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
    patience->is_late = patience->deadline_ns && now >= patience->deadline_ns;
    if (now >= patience->next_asking_ns) {
        patience->next_asking_ns = now + ASKING_GAP_MS * NS_PER_MS;
        patience->is_cancelled |= ask_caller(patience);
    }
    return patience->is_late || patience->is_cancelled;
}

Stop patience_stop(Patience *patience) {
    patience->next_asking_ns = clock_steady_ns() + ASKING_GAP_MS * NS_PER_MS;
    return (Stop){has_run_out, patience};
}
