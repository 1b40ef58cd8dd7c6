#include "guidance/bench/asks.h"

static void add_once(Arena *arena, StrList *ids, Str id) {
    if (id.len && !str_list_has(ids, id)) vec_push(arena, ids, id);
}

/* Word processors leave no-break spaces behind. */
static Str without_spaces(Str id) {
    const Str space = S("\u00A0");
    for (id = str_trim(id); str_starts(id, space);) id = str_trim(str_skip(id, space.len));
    while (str_ends(id, space)) id = str_trim(str_slice(id, 0, id.len - space.len));
    return id;
}

void ask_add_ids(Arena *arena, Str list, StrList *ids) {
    for (Str id; str_next(&list, ',', &id);) {
        id = without_spaces(id);
        if (id.len > 2 && id.data[0] == '`' && id.data[id.len - 1] == '`') id = str_slice(id, 1, id.len - 1);
        add_once(arena, ids, id);
    }
}

bool ask_ids_say_none(const Catalog *catalog, const StrList *ids) {
    return ids->count == 1 && str_equal_caseless(ids->items[0], S("none")) && !catalog_find(catalog, ids->items[0]);
}

StrList ask_own_ids(Arena *arena, const Catalog *catalog, const StrList *names) {
    StrList ids = {0};
    for (size_t i = 0; i < names->count; i++) {
        const Item *item = catalog_find(catalog, names->items[i]);
        add_once(arena, &ids, item ? item->id : names->items[i]);
    }
    return ids;
}

/* The word after the sign that `text` starts with, if it is a skill's name; else "". */
static Str called_name(const Catalog *catalog, const StrList *called, Str text) {
    size_t end = 1;
    while (end < text.len && !ascii_is_space(text.data[end])) end++;
    while (end > 1 && strchr(".,:;!?)", text.data[end - 1])) end--;
    Str name = str_slice(text, 1, end);
    return str_list_has(called, name) || catalog_find(catalog, name) ? name : S("");
}

Str ask_unprompted(Arena *arena, const Catalog *catalog, const StrList *called, Str text) {
    text = str_trim(text);
    while (str_starts(text, S("/")) || str_starts(text, S("$"))) {
        Str name = called_name(catalog, called, text);
        if (!name.len) break;
        text = str_skip(text, 1 + name.len);
        while (text.len && !ascii_is_space(text.data[0])) text = str_skip(text, 1);
        text = str_trim(text);
    }
    Buf out = {0};
    for (size_t i = 0; i < text.len; i++) {
        bool is_sign = text.data[i] == '$' && i && ascii_is_space(text.data[i - 1]);
        if (!is_sign || !called_name(catalog, called, str_skip(text, i)).len) buf_add_char(&out, text.data[i]);
    }
    return buf_finish(&out, arena);
}

static bool check_ids(Arena *arena, const StrList *ids, const Catalog *catalog, Error *err) {
    for (size_t i = 0; i < ids->count; i++) {
        if (catalog_find(catalog, ids->items[i])) continue;
        return error_set(err, ERROR_USAGE, "%s", catalog_explain_missing(arena, catalog, ids->items[i]).data);
    }
    return true;
}

bool ask_check(Arena *arena, Ask *ask, const Catalog *catalog, Error *err) {
    if (!str_trim(ask->text).len || str_find_char(ask->text, '\0') != STR_NONE) {
        return error_set(err, ERROR_USAGE, "an ask must be some text");
    }
    if (ask_ids_say_none(catalog, &ask->expected)) {
        ask->expected.count = 0;
        ask->expects_none = true;
    }
    if (ask->expects_none && ask->expected.count)
        return error_set(err, ERROR_USAGE, "an ask cannot expect both none and an item");
    ask->expected = ask_own_ids(arena, catalog, &ask->expected);
    ask->poison = ask_own_ids(arena, catalog, &ask->poison);
    return check_ids(arena, &ask->expected, catalog, err) && check_ids(arena, &ask->poison, catalog, err);
}

static bool ids_from_json(Arena *arena, const Json *object, const char *key, StrList *ids, Error *err) {
    const Json *list = json_get(object, key);
    if (!list || json_is(list, JSON_NULL)) return true;
    bool ok = json_is(list, JSON_ARRAY);
    JSON_EACH (id, list) {
        ok &= json_is(id, JSON_STRING);
        add_once(arena, ids, json_text(arena, id));
    }
    return ok || error_set(err, ERROR_USAGE, "%s must be a list of ids", key);
}

bool ask_from_json(Arena *arena, const Json *object, const Catalog *catalog, Ask *out, Error *err) {
    out->text = json_text(arena, json_get(object, "ask"));
    out->title = json_text(arena, json_get(object, "title"));
    out->expects_none = json_is(json_get(object, "expectsNone"), JSON_TRUE);
    out->is_held_out = json_is(json_get(object, "holdout"), JSON_TRUE);
    int64_t number;
    if (json_integer(json_get(object, "n"), &number)) out->number = number;
    return ids_from_json(arena, object, "expected", &out->expected, err) &&
           ids_from_json(arena, object, "poison", &out->poison, err) && ask_check(arena, out, catalog, err);
}

void ask_put_json(JsonWriter *json, const Ask *ask) {
    json_put_int(json, "n", ask->number);
    json_put_str(json, "title", ask->title);
    json_put_str(json, "ask", ask->text);
    json_put_strs(json, "expected", &ask->expected);
    json_put_strs(json, "poison", &ask->poison);
    if (ask->expects_none) json_put_bool(json, "expectsNone", true);
    if (ask->is_held_out) json_put_bool(json, "holdout", true);
}
