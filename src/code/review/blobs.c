#include "code/review/blobs.h"

#include "code/tree/git.h"

void blobs_want(Arena *arena, Blobs *blobs, Str id) {
    if (id.len && map_add(arena, &blobs->positions, id, blobs->all.count)) vec_push(arena, &blobs->all, (Blob){0});
}

Blob blobs_get(const Blobs *blobs, Str id) {
    const MapEntry *entry = map_find(&blobs->positions, id);
    return entry ? blobs->all.items[entry->value] : (Blob){0};
}

static bool ask_about(Arena *arena, Str directory, const char *command, const StrList *ids, Str *output, Error *err) {
    StrList words = git_words(arena, command);
    *output = S("");
    if (!ids->count) return true;
    Str input = str_format(arena, "%s\n", str_join(arena, ids, "\n").data);
    return git_run_with_input(arena, directory, &words, input, output, err);
}

/* In a partial clone, cat-file stops at an object that it may not fetch. */
static bool list_sizes(Arena *arena, Str directory, const StrList *ids, Str *output, Error *err) {
    static const char SIZES[] = "cat-file --batch-check";
    static const char PRESENT[] = "rev-list --objects --no-object-names --missing=allow-any --ignore-missing --stdin";
    Str rest;
    if (ask_about(arena, directory, SIZES, ids, output, err)) return true;
    if (!ask_about(arena, directory, PRESENT, ids, &rest, err)) return false;
    StrList present = {0};
    for (Str id; str_next_line(&rest, &id);) vec_push(arena, &present, id);
    return ask_about(arena, directory, SIZES, &present, output, err);
}

/* From "ID blob SIZE". NULL for any other line. */
static Blob *read_heading(Blobs *blobs, Str line, Str *id, size_t *size) {
    Str type;
    int64_t number;
    if (!str_next(&line, ' ', id) || !str_next(&line, ' ', &type) || !str_to_int(line, &number)) return NULL;
    const MapEntry *entry = map_find(&blobs->positions, *id);
    *size = (size_t)number;
    return entry ? &blobs->all.items[entry->value] : NULL;
}

bool blobs_read(Arena *arena, Str directory, Blobs *blobs, size_t limit, size_t *allowance, Error *err) {
    StrList ids = {0};
    for (size_t i = 0; i < blobs->all.count; i++) vec_push(arena, &ids, blobs->positions.entries.items[i].key);
    Str rest;
    Str id;
    size_t size;
    if (!list_sizes(arena, directory, &ids, &rest, err)) return false;
    ids.count = 0;
    for (Str line; str_next_line(&rest, &line);) {
        Blob *blob = read_heading(blobs, line, &id, &size);
        if (!blob) continue;
        blob->state = BLOB_TOO_LARGE;
        if (size > MIN(limit, *allowance)) continue;
        *allowance -= size;
        vec_push(arena, &ids, id);
    }
    if (!ask_about(arena, directory, "cat-file --batch", &ids, &rest, err)) return false;
    for (Str line; str_next_line(&rest, &line);) {
        Blob *blob = read_heading(blobs, line, &id, &size);
        if (!blob) continue;
        *blob = (Blob){BLOB_READ, str_slice(rest, 0, size)};
        rest = str_skip(rest, size + 1);
    }
    return true;
}
