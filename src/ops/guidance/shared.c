#include "ops/guidance/shared.h"

#include "base/fs.h"
#include "base/text.h"

enum { CONCURRENCY_MAX = 256, RETRIES_MAX = 20, TIMEOUT_SECONDS_MAX = 86400 };
#define TIMEOUT_SECONDS_MIN 0.001

bool with_catalog(const Request *request, CatalogHandler *handler, Reply *reply, Error *err) {
    CatalogOptions options = {request_text(request, "package"), request_text(request, "ghost")};
    Catalog catalog;
    if (!catalog_open(request->arena, &options, &catalog, err)) return false;
    bool ok = !handler || handler(request, &catalog, reply, err);
    catalog_close(&catalog);
    return ok;
}

bool check_model_limits(const Request *request, Error *err) {
    int64_t concurrency = request_integer(request, "concurrency");
    int64_t retries = request_integer(request, "retries");
    double timeout = request_number(request, "timeout");
    if (concurrency < 1 || concurrency > CONCURRENCY_MAX) {
        return error_set(err, ERROR_USAGE, "concurrency must be an integer from 1 to %d", CONCURRENCY_MAX);
    }
    if (retries < 0 || retries > RETRIES_MAX) {
        return error_set(err, ERROR_USAGE, "retries must be an integer from 0 to %d", RETRIES_MAX);
    }
    return (timeout >= TIMEOUT_SECONDS_MIN && timeout <= TIMEOUT_SECONDS_MAX) ||
           error_set(err, ERROR_USAGE, "timeout must be from %g to %d seconds", TIMEOUT_SECONDS_MIN,
                     TIMEOUT_SECONDS_MAX);
}

/* A package that is broken or not yet made is no reason not to start: the page says so, and it can be mended. */
bool guidance_check_settings(const Request *request, Str *package, Error *err) {
    if (!check_model_limits(request, err)) return false;
    if (!catalog_locate(request->arena, request_text(request, "package"), package, err)) {
        err->kind = ERROR_USAGE;
        return !request_has(request, "package");
    }
    return !request_has(request, "ghost") || with_catalog(request, NULL, NULL, err) || err->kind != ERROR_USAGE;
}

void add_inline(Arena *arena, Buf *out, Str text) { text_add_one_line(out, text_squeeze(arena, text)); }

void add_ids(Buf *out, const StrList *ids) {
    for (size_t i = 0; i < ids->count; i++) {
        if (i) buf_add_c(out, ", ");
        text_add_one_line(out, ids->items[i]);
    }
}

void add_problems(Buf *out, const Catalog *catalog) {
    if (catalog->problems.count) buf_add_c(out, "\n## Problems\n");
    for (size_t i = 0; i < catalog->problems.count; i++) {
        const Problem *problem = &catalog->problems.items[i];
        text_add_one_line(out, problem->file);
        if (problem->line) buf_format(out, ":%zu", problem->line);
        buf_format(out, "%s%s", problem->file.len ? ": " : "", problem->left_out ? "not loaded: " : "");
        text_add_one_line(out, problem->message);
        buf_add_char(out, '\n');
    }
}

void put_problems(JsonWriter *json, const Catalog *catalog) {
    json_open_array(json, "problems");
    for (size_t i = 0; i < catalog->problems.count; i++) {
        const Problem *problem = &catalog->problems.items[i];
        json_open_object(json, NULL);
        if (problem->file.len) json_put_str(json, "file", problem->file);
        if (problem->line) json_put_size(json, "line", problem->line);
        json_put_str(json, "message", problem->message);
        json_put_bool(json, "leftOut", problem->left_out);
        json_close_object(json);
    }
    json_close_array(json);
}

static int compare_counts(const void *a, const void *b) {
    const MapEntry *left = a;
    const MapEntry *right = b;
    return left->value != right->value ? COMPARE(right->value, left->value) : str_compare(left->key, right->key);
}

MapEntry *tally_sorted(Arena *arena, const Map *tally) {
    MapEntry *sorted = ARENA_NEW(arena, MapEntry, tally->entries.count);
    for (size_t i = 0; i < tally->entries.count; i++) sorted[i] = tally->entries.items[i];
    sort_items(sorted, tally->entries.count, sizeof *sorted, compare_counts);
    return sorted;
}

void add_tally(Arena *arena, Buf *out, const Map *tally, size_t limit) {
    const MapEntry *sorted = tally_sorted(arena, tally);
    for (size_t i = 0; i < MIN(tally->entries.count, limit); i++) {
        if (i) buf_add_c(out, ", ");
        text_add_one_line(out, sorted[i].key);
        buf_format(out, " (%zu)", sorted[i].value);
    }
    if (tally->entries.count > limit) buf_format(out, " and %zu more", tally->entries.count - limit);
}

void put_tally(Arena *arena, JsonWriter *json, const char *key, const char *name, const Map *tally) {
    const MapEntry *sorted = tally_sorted(arena, tally);
    json_open_array(json, key);
    for (size_t i = 0; i < tally->entries.count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, name, sorted[i].key);
        json_put_size(json, "count", sorted[i].value);
        json_close_object(json);
    }
    json_close_array(json);
}
