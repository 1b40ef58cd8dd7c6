#include "front/serving.h"

#include "front/channel/lend.h"
#include "ops/code/lending.h"
#include "ops/code/warm_up.h"
#include "os/env.h"
#include "os/heap.h"
#include "os/workplace.h"

static Listener *listener;
static Lender *lender;
static WarmUp *warm_up;

void serving_begin(void) {
    heap_keep_warm();
    workplace_remember();
    if (!env_get(ENV_WINNOW_NO_BORROW).len) listener = listener_new();
    lending_open_shelf(listener);
    if (listener) lender = lender_start(listener);
}

void serving_warm_up(Str data_dir, const StrList *projects) { warm_up = warm_up_start(data_dir, projects); }

void serving_end(void) {
    lending_stop_waiting();
    lender_stop(lender);
    warm_up_stop(warm_up);
    lending_close_shelf();
    listener_free(listener);
}
