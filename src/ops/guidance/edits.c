/* The two changes that winnow makes to a user's files, each only on request: a description, and further asks. */
#include "ops/guidance/edits.h"
#include "ops/guidance/document_keys.h"

#include <inttypes.h>

#include "base/text/text.h"
#include "guidance/catalog/reword.h"
#include "ops/guidance/phrases.h"
#include "ops/guidance/request.h"

static bool reword_item(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Str id = request_text(request, "id");
    Str description = str_trim(request_text(request, "description"));
    const Item *item = catalog_find(catalog, id);
    if (!item) return error_set(err, ERROR_NOT_FOUND, "%s", catalog_explain_missing(request->arena, catalog, id).data);
    const Json *was = json_get(request->document, "was");
    if (was && !str_equal(json_text(request->arena, was), item->description)) {
        return error_set(err, ERROR_USAGE, "the description in %.*s has changed meanwhile, so it is left as it is",
                         STR_ARG(item->file));
    }
    if (!reword_write(request->arena, item, description, err)) return false;
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        json_put_str(&json, "file", item->path);
        json_put_str(&json, "was", item->description);
        reply_close_json(&json);
    } else {
        buf_add_c(&reply->body, "wrote ");
        text_add_one_line(&reply->body, item->path);
        buf_add_c(&reply->body, "\nit said: ");
        add_inline(request->arena, &reply->body, item->description);
        buf_add_char(&reply->body, '\n');
    }
    return true;
}

bool save_ask(const Request *request, const Catalog *catalog, Ask *ask, Reply *reply, Error *err) {
    Str path = suite_path_to_write(request);
    Candidates one = {0};
    vec_push(request->arena, &one, (Candidate){.ask = *ask});
    if (!asks_append(request->arena, path, catalog, &one, err)) return false;
    if (one.items[0].refusal.len) return error_set(err, ERROR_USAGE, "%.*s", STR_ARG(one.items[0].refusal));
    *ask = one.items[0].ask;
    if (request->json) {
        JsonWriter json = reply_open_json(reply);
        json_put_str(&json, "file", path);
        ask_put_json(&json, ask);
        reply_close_json(&json);
        return true;
    }
    buf_format(&reply->body, "saved as ask %" PRId64 " in ", ask->number);
    text_add_one_line(&reply->body, path);
    buf_add_c(&reply->body, ask->expects_none ? ", expecting none" : ", expecting ");
    add_ids(&reply->body, &ask->expected);
    buf_add_char(&reply->body, '\n');
    return true;
}

static void put_outcome(JsonWriter *json, Str path, const Candidates *candidates) {
    json_put_str(json, "file", path);
    json_open_array(json, "added");
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->items[i].refusal.len) continue;
        json_open_object(json, NULL);
        json_put_str(json, "from", candidates->items[i].place);
        ask_put_json(json, &candidates->items[i].ask);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "leftOut");
    for (size_t i = 0; i < candidates->count; i++) {
        const Candidate *candidate = &candidates->items[i];
        if (!candidate->refusal.len) continue;
        json_open_object(json, NULL);
        json_put_str(json, "from", candidate->place);
        json_put_str(json, "why", candidate->refusal);
        json_put_bool(json, "known", candidate->is_known);
        json_close_object(json);
    }
    json_close_array(json);
}

static void add_refusals(Buf *out, const Candidates *candidates) {
    for (size_t i = 0; i < candidates->count; i++) {
        const Candidate *candidate = &candidates->items[i];
        if (!candidate->refusal.len || candidate->is_known) continue;
        text_add_one_line(out, candidate->place);
        buf_add_c(out, ": left out: ");
        text_add_one_line(out, candidate->refusal);
        buf_add_char(out, '\n');
    }
}

bool save_asks(const Request *request, const Catalog *catalog, Candidates *candidates, Reply *reply, Error *err) {
    Str path = suite_path_to_write(request);
    if (!asks_append(request->arena, path, catalog, candidates, err)) return false;
    size_t added = 0;
    size_t known = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        added += !candidates->items[i].refusal.len;
        known += candidates->items[i].is_known;
    }
    reply->failed = !added && !known;
    if (reply->failed) reply->failure = S("nothing could be made an ask");
    if (request->json) {
        JsonWriter json = {.out = &reply->body};
        json_open_object(&json, NULL);
        json_put_bool(&json, "ok", !reply->failed);
        if (reply->failed) json_put_str(&json, "error", reply->failure);
        put_outcome(&json, path, candidates);
        reply_close_json(&json);
        return true;
    }
    buf_format(&reply->body, "added %zu ask%s to ", added, plural(added));
    text_add_one_line(&reply->body, path);
    if (known) buf_format(&reply->body, "; it had %zu already", known);
    buf_add_char(&reply->body, '\n');
    add_refusals(&reply->body, candidates);
    return true;
}

static bool save_sent_ask(const Request *request, const Catalog *catalog, Reply *reply, Error *err) {
    Ask ask = {0};
    if (!ask_from_json(request->arena, request->document, catalog, &ask, err)) return false;
    ask.text = ask_unprompted(request->arena, catalog, &(StrList){0}, ask.text);
    return save_ask(request, catalog, &ask, reply, err);
}

static bool run_reword(const Request *request, Reply *reply, Error *err) {
    return with_catalog(request, reword_item, reply, err);
}

static bool run_save_ask(const Request *request, Reply *reply, Error *err) {
    return with_catalog(request, save_sent_ask, reply, err);
}

const Operation OPERATION_REWORD = {
    .name = "reword",
    .summary = "Write a new description into an item's file",
    .details = "Nothing else in the file changes. To try a wording first, use 'bench --reword'.",
    .examples = "winnow reword theming \"Colours, contrast and dark mode. Use when styling a page.\"",
    .params =
        (const Param[]){{"id", PARAM_TEXT, PARAM_POSITIONAL | PARAM_REQUIRED, "ID", "The item", NULL, NULL},
                        {"description", PARAM_TEXT, PARAM_POSITIONAL | PARAM_PHRASE | PARAM_REQUIRED, "TEXT",
                         "Its description; - reads standard input", NULL, NULL},
                        PARAMS_SOURCES,
                        {"host", PARAM_TEXT, 0, "NAME", "Look only where this host does, as for catalog", NULL, NULL},
                        {0}},
    .document_keys = REWORD_KEYS,
    .run = run_reword,
};

const Operation OPERATION_SAVE_ASK = {
    .name = "save-ask",
    .summary = "Add an ask to the server's suite",
    .params =
        (const Param[]){
            {"ask", PARAM_TEXT, PARAM_REQUIRED, "ASK", "Its text", NULL, NULL}, PARAMS_CATALOG, PARAM_ASKS, {0}},
    .document_keys = SAVE_ASK_KEYS,
    .run = run_save_ask,
};
