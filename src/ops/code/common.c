#include "ops/code/common.h"

#include "base/limits.h"
#include "base/text/path.h"
#include "code/corpus/kinds/shelf.h"
#include "code/pack/meter.h"
#include "code/pack/pack.h"
#include "code/secrets/mask.h"
#include "code/web/routes.h"
#include "ops/code/operations.h"
#include "ops/code/packages.h"
#include "ops/hints.h"
#include "ops/roots.h"

enum { COUNT_MAX = 1000000, TOKENS_AT_THE_JOIN = 2 };

#define MASK_NOTE "Each [masked:KIND] hides a secret that the file has there. Never write it to a file."

typedef struct {
    const Request *request;
    CodeHandler *handler;
    Reply *reply;
    Remotes remotes;
} Call;

static bool is_cancelled(const void *context) {
    const Caller *caller = context;
    return caller && caller->has_cancelled(caller->context);
}

Stop code_stop(const Request *request) { return (Stop){is_cancelled, request->caller}; }

static bool answer_once(const Request *request, const Corpora *corpora, const Call *call, Error *err) {
    call->reply->body.len = 0;
    if (request->ledger) request->ledger->added.count = 0;
    if (packages_are_named(request)) return packages_answer_in(request, corpora, call->handler, call->reply, err);
    if (packages_are_in_paths(request, corpora))
        return packages_answer_at_paths(request, corpora, call->handler, call->reply, err);
    return call->handler(request, corpora, call->reply, err);
}

/* A reply that shows a mask is made again, with room for a note on what that is. */
static bool answer_with_note(const Request *request, const Corpora *corpora, const Call *call, Error *err) {
    Buf *body = &call->reply->body;
    if (!answer_once(request, corpora, call, err)) return false;
    if (!mask_is_in(buf_str(body))) return true;
    Str note = request->json ? S(",\"masked\":\"" MASK_NOTE "\"}\n") : S(MASK_NOTE "\n");
    Request tighter = *request;
    tighter.reserved_tokens += meter_count_up_to(note, SIZE_MAX) + TOKENS_AT_THE_JOIN;
    if (!answer_once(&tighter, corpora, call, err)) return false;
    if (!mask_is_in(buf_str(body))) return true;
    if (request->json) body->len = str_find_last(buf_str(body), '}');
    if (!request->json && !str_ends(buf_str(body), S("\n"))) buf_add_char(body, '\n');
    buf_add(body, note);
    return true;
}

bool code_answer_with_line(const Request *request, const Corpora *corpora, CodeHandler *handler, Str line, Reply *reply,
                           Error *err) {
    if (!line.len) return handler(request, corpora, reply, err);
    Request tighter = *request;
    tighter.reserved_tokens += meter_count_up_to(line, SIZE_MAX) + TOKENS_AT_THE_JOIN;
    if (!handler(&tighter, corpora, reply, err)) return false;
    if (reply->body.len && !str_ends(buf_str(&reply->body), S("\n"))) buf_add_char(&reply->body, '\n');
    buf_add(&reply->body, line);
    return true;
}

static bool call_handler(const Request *request, const Corpora *corpora, void *context, Error *err) {
    const Call *call = context;
    for (size_t i = 0; i < corpora->count; i++) corpora->items[i]->name_route = routes_name;
    for (size_t i = 0; i < corpora->count; i++) corpora->items[i]->stop = code_stop(request);
    bool ok = answer_with_note(request, corpora, call, err);
    for (size_t i = 0; i < corpora->count; i++) {
        Corpus *corpus = corpora->items[i];
        if (corpus->was_stopped) ok = error_set(err, ERROR_LIMIT, "the call was cancelled");
        corpus->stop = (Stop){0};
        corpus->was_stopped = false;
    }
    return ok;
}

static bool add_remotes_and_call(const Corpora *local, void *context, Error *err) {
    const Call *call = context;
    const Request *request = call->request;
    bool may_overlap = request->is_about_every_repo || request->operation == &OP_INDEX;
    if (!may_overlap && !corpora_check_apart(local, err)) return false;
    return remotes_answer(request, &call->remotes, local, code_stop(request), call_handler, context, call->reply, err);
}

static bool has_root(const CorpusPlaces *places, Str root) {
    for (size_t i = 0; i < places->count; i++) {
        if (str_equal(places->items[i].root, root)) return true;
    }
    return false;
}

/* As the caller wrote it, which is how grep and ripgrep print paths: so any tool can open what a reply names. */
static Str prefix_of(Arena *arena, Str address) {
    while (str_ends(address, S("/"))) address.len--;
    return str_format(arena, "%.*s/", STR_ARG(address));
}

static bool asks_nothing_of_an_index(const Request *request) {
    if (request->operation == &OP_READ) return read_asks_only_for_places(request);
    return request->operation == &OP_GREP && !packages_are_named(request);
}

static bool add_place(const Request *request, Str address, CorpusPlaces *places, Error *err) {
    CorpusPlace place = {.data_dir = request->data_dir, .progress = request->progress};
    if (remote_is_address(address))
        return error_set(err, ERROR_USAGE, "this needs a checkout, and %.*s is not one", STR_ARG(address));
    if (!corpora_locate(request->arena, address, &place, err) || !roots_check(request, place.root, err)) return false;
    if (has_root(places, place.root)) return true;
    place.prefix = prefix_of(request->arena, address.len ? address : place.root);
    place.may_go_unindexed = asks_nothing_of_an_index(request);
    place.is_one_of_many = places->count >= SHELF_ROOM;
    vec_push(request->arena, places, place);
    return true;
}

static bool run_in(Call *call, const StrList *addresses, Error *err) {
    const Request *request = call->request;
    CorpusPlaces places = {0};
    bool names_none = !addresses->count && !call->remotes.named.count;
    /* Outside any project, the remote repositories are still there to be searched. */
    if (names_none && !add_place(request, S(""), &places, err) && !call->remotes.covers_all) return false;
    for (size_t i = 0; i < addresses->count; i++) {
        if (add_place(request, addresses->items[i], &places, err)) continue;
        return err->kind == ERROR_NOT_FOUND && roots_suggest_remote(request, addresses->items[i], err);
    }
    if (places.count > LIMIT_REPOSITORIES) {
        return error_set(err, ERROR_LIMIT, "%zu repositories are too many for one query: the limit is %d", places.count,
                         LIMIT_REPOSITORIES);
    }
    if (places.count == 1) places.items[0].prefix = S("");
    for (size_t i = 0; i < places.count; i++) {
        if (!roots_record(request, places.items[i].root, err)) return false;
    }
    return corpora_query(request->arena, &places, add_remotes_and_call, call, err);
}

bool code_run_in(const Request *request, const StrList *addresses, CodeHandler *handler, Reply *reply, Error *err) {
    return run_in(&(Call){request, handler, .reply = reply}, addresses, err);
}

bool code_run_wide(const Request *request, const char *subject, Wisher *wisher, CodeHandler *handler, Reply *reply,
                   Error *err) {
    Str text = subject ? str_trim(request_text(request, subject)) : S("");
    if (subject && !text.len) return error_set(err, ERROR_USAGE, "the %s is empty", subject);
    StrList addresses = *request_list(request, "repo");
    if (!request_text(request, "repo").len && addresses.count <= 1 && node_id_repository(text).len) {
        Registry owners = roots_registry(request, node_id_repository(text));
        if (owners.count) addresses = (StrList){&owners.items[0].state.root, 1, 1};
    }
    Call call = {request, handler, .reply = reply};
    if (!packages_are_named(request) && !remotes_read(request, wisher, &addresses, &call.remotes, err)) return false;
    return run_in(&call, &addresses, err);
}

bool code_wants_one_repo(const Request *request) {
    if (request->operation == &OP_CONTEXT) return request_flag(request, "diff");
    return request->operation == &OP_MAP && !path_is_absolute(request_text(request, "path"));
}

bool code_settle_address(Arena *arena, Str address, Str *out, Error *err) {
    if (!corpora_has_scheme(address)) return fs_resolve(arena, address, out, err);
    CorpusPlace place = {0};
    *out = address;
    return corpora_locate(arena, address, &place, err);
}

bool code_check_one_repo(const Request *request, const char *what, Error *err) {
    if (request_list(request, "repo")->count <= 1) return true;
    return error_set(err, ERROR_USAGE, "%s takes one repository: give %s once", what, hint_parameter(request, "repo"));
}

bool code_check_budget(const Request *request, Error *err) {
    int64_t budget = request_integer(request, "budget");
    return budget >= PACK_BUDGET_MIN ||
           error_set(err, ERROR_USAGE, "a budget of %lld tokens is too small: the least is %d", (long long)budget,
                     PACK_BUDGET_MIN);
}

size_t code_budget(const Request *request) {
    size_t budget = (size_t)request_integer(request, "budget");
    return budget - MIN(budget, request->reserved_tokens);
}

size_t code_count(const Request *request, const char *name, size_t least) {
    int64_t value = request_integer(request, name);
    return value < (int64_t)least ? least : (size_t)MIN(value, COUNT_MAX);
}
