/* `replay --save`: moments of real use become asks. */
#include "ops/guidance/edits.h"
#include "ops/guidance/replay/replay.h"
#include "ops/guidance/request.h"

bool saves_many(const Request *request) { return request_flag(request, "used") || request_has(request, "more"); }

static Candidate candidate_of(const Request *request, const Uptake *uptake, const Turn *turn) {
    Arena *arena = request->arena;
    Candidate candidate = {.ask = uptake_ask(arena, uptake, turn), .place = turn->id};
    Ask *ask = &candidate.ask;
    if (request_has(request, "expect")) {
        ask->expected = given_ids(request, "expect");
        ask->expects_none = !ask->expected.count;
    }
    if (!ask->text.len && turn->ask.len) {
        candidate.refusal = S("it only calls a skill by name, and asks nothing");
    } else if (!ask_is_complete(ask)) {
        StrList outsiders = uptake_outsiders(arena, uptake, turn);
        candidate.refusal =
            str_format(arena, "it used %s, which the catalog lacks: add its folder with --also, or give --expect",
                       str_join(arena, &outsiders, ", ").data);
    }
    return candidate;
}

static bool add_named(const Request *request, const Replay *replay, Str id, Candidates *out, Error *err) {
    for (size_t i = 0; i < replay->field.turns.count; i++) {
        const Turn *turn = &replay->field.turns.items[i];
        if (!str_equal(turn->id, id)) continue;
        vec_push(request->arena, out, candidate_of(request, &replay->uptake, turn));
        return true;
    }
    return error_set(err, ERROR_NOT_FOUND, "no ask has the id '%.*s': 'winnow replay' lists them", STR_ARG(id));
}

/* The oldest first, so that the suite reads in the order in which things were asked. */
static bool add_used(const Request *request, const Replay *replay, Candidates *out, Error *err) {
    for (size_t i = replay->field.turns.count; i-- > 0;) {
        const Turn *turn = &replay->field.turns.items[i];
        if (!uptake_ids(request->arena, &replay->uptake, turn).count) continue;
        vec_push(request->arena, out, candidate_of(request, &replay->uptake, turn));
    }
    return out->count || error_set(err, ERROR_NOT_FOUND, "no ask used an item of this catalog");
}

bool save_turns(const Request *request, const Replay *replay, Reply *reply, Error *err) {
    const Catalog *catalog = replay->uptake.catalog;
    Candidates candidates = {0};
    if (request_flag(request, "used"))
        return add_used(request, replay, &candidates, err) && save_asks(request, catalog, &candidates, reply, err);
    if (!add_named(request, replay, request_text(request, "id"), &candidates, err)) return false;
    const StrList *more = request_list(request, "more");
    for (size_t i = 0; i < more->count; i++) {
        if (!add_named(request, replay, more->items[i], &candidates, err)) return false;
    }
    if (more->count) return save_asks(request, catalog, &candidates, reply, err);
    Candidate *only = &candidates.items[0];
    if (only->refusal.len)
        return error_set(err, ERROR_USAGE, "%.*s is not saved: %.*s", STR_ARG(only->place), STR_ARG(only->refusal));
    return save_ask(request, catalog, &only->ask, reply, err);
}
