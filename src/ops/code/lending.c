#include "ops/code/lending.h"

#include "code/corpus/corpora.h"
#include "code/corpus/kinds/shelf.h"
#include "code/remote/config.h"
#include "ops/code/operations.h"
#include "os/env.h"

static const Operation *const LENT[] = {&OP_READ,   &OP_GREP,  &OP_CONTEXT,   &OP_SEARCH, &OP_SYMBOL,
                                        &OP_IMPACT, &OP_TRACE, &OP_NEIGHBORS, &OP_MAP};

void lending_open_shelf(const Listener *listener) { shelf_open(listener); }

void lending_stop_waiting(void) { store_stop_waiting(); }

void lending_close_shelf(void) { shelf_close(); }

const Operation *lending_operation(Str name) {
    for (size_t i = 0; i < COUNT_OF(LENT); i++) {
        if (str_is(name, LENT[i]->name)) return LENT[i];
    }
    return NULL;
}

/* libcurl takes its proxies from the environment of the process, so a server could reach other nodes. */
static bool may_ask_remotes(const Request *request) {
    if (!operation_param(request->operation, S("remote"))) return false;
    RemoteConfig config;
    Error ignored;
    if (!remote_config_load(request->arena, request_list(request, "remote"), &config, &ignored)) return true;
    bool keeps_to_named = request_has(request, "repo") && !request_has(request, "remote");
    return config.nodes.count && !keeps_to_named;
}

/* Paths such as /proc/self/cwd and /dev/stdin would mean the server's. */
static bool names_own_process(const Request *request) {
    for (const Param *param = request->operation->params; param->name; param++) {
        if (param->type != PARAM_PATH && !(param->traits & PARAM_NAME_OR_PATH)) continue;
        const StrList *values = request_list(request, param->name);
        for (size_t i = 0; i < values->count; i++) {
            if (str_starts(values->items[i], S("/proc/")) || str_starts(values->items[i], S("/dev/"))) return true;
        }
    }
    return false;
}

/* None unless all that it asks about are folders here. */
static StrList local_roots(const Request *request) {
    StrList roots = {0};
    const StrList *addresses = request_list(request, "repo");
    if (may_ask_remotes(request) || names_own_process(request) || addresses->count > SHELF_ROOM) return roots;
    for (size_t i = 0; i < MAX(addresses->count, 1); i++) {
        Str address = addresses->count ? addresses->items[i] : S("");
        CorpusPlace place = {0};
        Error ignored;
        if (corpora_has_scheme(address) || !corpora_locate(request->arena, address, &place, &ignored))
            return (StrList){0};
        vec_push(request->arena, &roots, place.root);
    }
    return roots;
}

bool lending_board(const Request *request, Str *out) {
    StrList roots = local_roots(request);
    if (roots.count) *out = shelf_board(request->arena, request->data_dir, roots.items[0]);
    return roots.count > 0;
}

bool lending_is_ready(const Request *request) {
    StrList roots = local_roots(request);
    bool will_wait = env_get(ENV_WINNOW_MUST_BORROW).len > 0;
    for (size_t i = 0; i < roots.count; i++) {
        ShelfState state = shelf_state(request->data_dir, roots.items[i]);
        if (state == SHELF_LACKS || (state == SHELF_IS_OCCUPIED && !will_wait)) return false;
    }
    return roots.count > 0;
}
