#include "ops/code/json_budget.h"

#include "base/text/utf8.h"
#include "code/pack/fit.h"
#include "ops/code/list_budget.h"

enum { SHORT_TEXT_BYTES = 80, FIRST_INNER_ITEMS = 3 };

/* The members that hold the repository's or the caller's text. An id or a kind is never cut. */
static const char TEXT_KEYS[] = "query doc signature detail name qname via_qname path owner_path";

typedef struct {
    Arena *arena;
    const Json *whole;
    size_t outer_items; /* of each list that is a member of the reply itself */
    size_t inner_items; /* of each list farther in */
    size_t text_bytes;
} Cut;

/* Each of these returns whether it left something out. */
static bool put_value(JsonWriter *json, const Cut *cut, Str key, const Json *value, size_t items);

static bool put_members(JsonWriter *json, const Cut *cut, const Json *object, size_t items) {
    bool truncated = false;
    JSON_EACH (key, object) {
        Str name = json_text(cut->arena, key);
        json_put_key(json, name);
        truncated |= put_value(json, cut, name, key + 1, items);
    }
    return truncated;
}

static bool put_items(JsonWriter *json, const Cut *cut, const Json *array, size_t items) {
    bool truncated = false;
    size_t count = 0;
    JSON_EACH (item, array) {
        if (count++ == items) return true;
        truncated |= put_value(json, cut, S(""), item, cut->inner_items);
    }
    return truncated;
}

static bool put_text(JsonWriter *json, const Cut *cut, const Json *string) {
    Str text = json_text(cut->arena, string);
    if (text.len <= cut->text_bytes) {
        json_put_str(json, NULL, text);
        return false;
    }
    json_put_str(json, NULL, str_format(cut->arena, "%.*s…", STR_ARG(utf8_truncate(text, cut->text_bytes))));
    return true;
}

static bool put_value(JsonWriter *json, const Cut *cut, Str key, const Json *value, size_t items) {
    bool truncated = false;
    bool is_range = str_is(key, "lines");
    if (json_is(value, JSON_OBJECT)) {
        json_open_object(json, NULL);
        truncated = put_members(json, cut, value, cut->inner_items);
        json_close_object(json);
    } else if (json_is(value, JSON_ARRAY) && !is_range) {
        json_open_array(json, NULL);
        truncated = put_items(json, cut, value, items);
        json_close_array(json);
    } else if (json_is(value, JSON_STRING) && str_among(key, TEXT_KEYS)) {
        truncated = put_text(json, cut, value);
    } else {
        json_put_source(json, NULL, json_source(value));
    }
    return truncated;
}

static void write_cut(const void *context, Buf *out) {
    const Cut *cut = context;
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    bool truncated = put_members(&json, cut, cut->whole, cut->outer_items);
    json_put_bool(&json, "truncated", truncated);
    reply_close_json(&json);
}

static void shorten(Cut *cut, Fitter *fitter, size_t budget) {
    /* No item costs less than a token. */
    size_t most = MIN(budget, cut->whole->span);
    cut->outer_items = 1;
    cut->inner_items = 0;
    if (fitter_measure(fitter) > budget) cut->text_bytes = SHORT_TEXT_BYTES;
    if (fitter_measure(fitter) > budget) {
        cut->outer_items = 0;
        cut->text_bytes = 0;
        fitter_raise(fitter, &cut->text_bytes, SHORT_TEXT_BYTES, budget);
        return;
    }
    fitter_raise(fitter, &cut->inner_items, FIRST_INNER_ITEMS, budget);
    fitter_raise(fitter, &cut->outer_items, most, budget);
    fitter_raise(fitter, &cut->inner_items, most, budget);
}

bool json_fit_budget(const Request *request, Reply *reply, Error *err) {
    size_t budget = list_budget(request);
    if (budget == NO_BUDGET) return true;
    Cut cut = {request->arena, .outer_items = SIZE_MAX, .inner_items = SIZE_MAX, .text_bytes = SIZE_MAX};
    if (!json_parse(request->arena, S("the reply"), buf_finish(&reply->body, request->arena), &cut.whole, err))
        return false;
    Fitter fitter = fitter_new(request->arena, write_cut, &cut);
    if (fitter_measure(&fitter) > budget) shorten(&cut, &fitter, budget);
    write_cut(&cut, &reply->body);
    return true;
}
