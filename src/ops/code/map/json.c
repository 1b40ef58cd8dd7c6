#include <stdlib.h>

#include "ops/code/map/sheet.h"

static const char *const SIGN_KEYS[SIGN_KINDS] = {
    [SIGN_MANIFEST] = "manifests", [SIGN_ENTRY_POINT] = "entry_points",
    [SIGN_ROUTES] = "routes",      [SIGN_SCHEMA] = "schemas",
    [SIGN_DOCUMENT] = "docs",
};

static void put_tallies(JsonWriter *json, const char *key, const char *name_key, const Tallies *tallies, size_t count) {
    json_open_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, name_key, tallies->items[i].name);
        json_put_size(json, "files", tallies->items[i].files);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_signposts(JsonWriter *json, const MapSheet *sheet, SignKind kind) {
    json_open_array(json, SIGN_KEYS[kind]);
    for (size_t i = 0; i < sheet->signposts[kind]; i++) {
        const Signpost *sign = &sheet->overview.signposts[kind].items[i];
        json_open_object(json, NULL);
        json_put_str(json, "path", sign->path);
        if (sign->files) json_put_size(json, "files", sign->files);
        if (sign->line) json_put_int(json, "line", sign->line);
        if (sign->note.len)
            json_put_str(json, "note", map_shortened(sheet->corpus->arena, sign->note, MAP_NOTE_BYTES_MAX));
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_parts(JsonWriter *json, const MapSheet *sheet) {
    FolderSummary *parts = map_shown_parts(sheet);
    json_open_array(json, "parts");
    for (size_t i = 0; i < sheet->parts; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "path", parts[i].path);
        json_put_size(json, "files", parts[i].files);
        put_tallies(json, "folders", "name", &parts[i].folders, parts[i].folders.count);
        json_put_strs(json, "file_names", &parts[i].file_names);
        json_put_size(json, "more", parts[i].unlisted);
        json_close_object(json);
    }
    json_close_array(json);
    free(parts);
}

static void put_landmark(JsonWriter *json, const MapSheet *sheet, const Landmark *landmark) {
    Corpus *corpus = sheet->corpus;
    size_t count;
    Node *symbols = map_shown_symbols(sheet, landmark, &count);
    json_open_object(json, NULL);
    json_put_str(json, "path", corpus_path(corpus, landmark->file));
    json_open_array(json, "symbols");
    for (size_t i = 0; i < count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "name", node_label(symbols[i]));
        json_put_int(json, "line", node_symbol(symbols[i])->name_line);
        json_close_object(json);
    }
    json_close_array(json);
    json_put_size(json, "more_symbols", landmark->symbols.count - count);
    json_close_object(json);
    free(symbols);
}

static bool is_truncated(const MapSheet *sheet) {
    const Overview *overview = &sheet->overview;
    for (SignKind kind = 0; kind < SIGN_KINDS; kind++) {
        if (sheet->signposts[kind] < overview->signposts[kind].count) return true;
    }
    bool is_one_file = overview->files == 1 && sheet->landmarks;
    if (is_one_file && sheet->symbols < overview->landmarks.items[0].symbols.count) return true;
    return sheet->landmarks < overview->files || sheet->folders < overview->folders.count;
}

void map_write_json(const void *context, Buf *out) {
    const MapSheet *sheet = context;
    const Overview *overview = &sheet->overview;
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    if (sheet->corpus->prefix.len) json_put_str(&json, "repo", sheet->corpus->root);
    json_put_size(&json, "budget", sheet->budget);
    json_put_size(&json, "total_files", overview->files);
    json_put_bool(&json, "truncated", is_truncated(sheet));
    put_tallies(&json, "folders", "path", &overview->folders, sheet->folders);
    json_put_str(&json, "about", map_shortened(sheet->corpus->arena, overview->about, sheet->about_bytes));
    put_tallies(&json, "languages", "name", &overview->languages, sheet->languages);
    for (SignKind kind = 0; kind < SIGN_KINDS; kind++) put_signposts(&json, sheet, kind);
    put_parts(&json, sheet);
    json_open_array(&json, "files");
    Landmark *landmarks = map_shown_landmarks(sheet);
    for (size_t i = 0; i < sheet->landmarks; i++) put_landmark(&json, sheet, &landmarks[i]);
    free(landmarks);
    json_close_array(&json);
    reply_close_json(&json);
}
