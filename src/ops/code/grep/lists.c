/* A search's files without their lines, and the lists that close any of its replies. */
#include "base/text/text.h"
#include "code/pack/excerpt.h"
#include "code/pack/fit.h"
#include "ops/code/forms.h"
#include "ops/code/grep/forms.h"
#include "ops/hints.h"

enum { FOLDERS_NAMED_MAX = 4, FOLDER_BYTES_MAX = 30, NOTES_SHARE = 3 };

void folder_counts_add(Arena *arena, FolderCounts *counts, const MatchedFile *file, size_t count) {
    Str path = file->path;
    size_t slash = str_find_char(path, '/');
    Str folder = slash == STR_NONE ? S("./") : str_slice(path, 0, slash + 1);
    /* Among several repositories, it is they that are counted. */
    if (file->corpus->prefix.len) folder = file->corpus->prefix;
    map_entry(arena, counts, folder, NULL)->value += count;
}

static int largest_first(const void *left, const void *right) {
    const MapEntry *a = left;
    const MapEntry *b = right;
    if (a->value != b->value) return COMPARE(b->value, a->value);
    return str_compare(a->key, b->key);
}

void folder_counts_write(FolderCounts *counts, Buf *out) {
    vec_sort(&counts->entries, largest_first);
    for (size_t i = 0; i < MIN(counts->entries.count, FOLDERS_NAMED_MAX); i++) {
        buf_add_c(out, i ? ", " : " (");
        excerpt_add_line(out, counts->entries.items[i].key, FOLDER_BYTES_MAX);
        buf_format(out, " %zu", counts->entries.items[i].value);
    }
    buf_add_c(out, counts->entries.count > FOLDERS_NAMED_MAX ? ", ...)" : ")");
}

void grep_write_unsearched(const Tally *tally, size_t count, Buf *out) {
    for (size_t i = 0; i < count; i++) {
        buf_add_c(out, "not searched: ");
        text_add_one_line(out, str_from(tally->unsearched.items[i].reason));
        buf_add_char(out, '\n');
    }
    size_t rest = tally->unsearched.count - count;
    if (rest) buf_format(out, "not searched: %zu%s path%s\n", rest, count ? " more" : "", plural(rest));
}

void grep_put_unsearched(JsonWriter *json, const Tally *tally, size_t count) {
    json_open_array(json, "not_searched");
    for (size_t i = 0; i < count; i++) {
        json_open_object(json, NULL);
        json_put_str(json, "path", tally->unsearched.items[i].path);
        json_put_c(json, "reason", tally->unsearched.items[i].reason);
        json_close_object(json);
    }
    json_close_array(json);
}

void grep_put_file(JsonWriter *json, const MatchedFile *file, ListKind kind) {
    json_open_object(json, NULL);
    put_path(json, file->corpus, file->path);
    if (kind == LIST_COUNTS) json_put_size(json, "count", file->count);
    if (file->is_secret) json_put_bool(json, "secret", true);
    json_close_object(json);
}

typedef struct {
    const Request *request;
    const Tally *tally;
    ListKind kind;
    size_t files;
    size_t notes;
    size_t details; /* 1 with the counts by folder */
} List;

static void write_rest(const List *list, Buf *out) {
    const Tally *tally = list->tally;
    Arena scratch = {0};
    FolderCounts folders = {0};
    for (size_t i = list->files; i < tally->files.count; i++) {
        folder_counts_add(&scratch, &folders, &tally->files.items[i], 1);
    }
    buf_format(out, "and %zu more of %zu files", tally->files.count - list->files, tally->files.count);
    if (list->details) folder_counts_write(&folders, out);
    if (list->kind == LIST_COUNTS) buf_format(out, "; %zu matches in all", tally->total);
    buf_format(out, ". Narrow the paths, or raise %s.\n", hint_parameter(list->request, "budget"));
    arena_free(&scratch);
}

static void write_text(const void *context, Buf *out) {
    const List *list = context;
    const Tally *tally = list->tally;
    for (size_t i = 0; i < list->files; i++) {
        add_path(out, tally->files.items[i].corpus, tally->files.items[i].path);
        if (list->kind == LIST_COUNTS) buf_format(out, ":%zu", tally->files.items[i].count);
        buf_add_char(out, '\n');
    }
    if (list->files < tally->files.count) write_rest(list, out);
    if (!tally->files.count) buf_add_c(out, "No file matches.\n");
    grep_write_unsearched(tally, list->notes, out);
}

static void write_json(const void *context, Buf *out) {
    const List *list = context;
    const Tally *tally = list->tally;
    JsonWriter json = {.out = out};
    json_open_object(&json, NULL);
    json_put_bool(&json, "ok", true);
    json_put_size(&json, "total", tally->total);
    json_put_size(&json, "total_files", tally->files.count);
    json_put_source(&json, "matches", S("[]"));
    json_open_array(&json, "files");
    for (size_t i = 0; i < list->files; i++) grep_put_file(&json, &tally->files.items[i], list->kind);
    json_close_array(&json);
    grep_put_unsearched(&json, tally, list->notes);
    json_put_bool(&json, "truncated", list->files < tally->files.count || list->notes < tally->unsearched.count);
    reply_close_json(&json);
}

void grep_write_list(const Request *request, const Tally *tally, ListKind kind, size_t budget, Buf *out) {
    ReplyWriter *write = request->json ? write_json : write_text;
    List list = {request, tally, kind, tally->files.count, .notes = tally->unsearched.count};
    if (budget != NO_BUDGET) {
        Fitter fitter = fitter_new(request->arena, write, &list);
        list.files = list.notes = 0;
        fitter_raise(&fitter, &list.details, 1, budget / 2);
        fitter_raise(&fitter, &list.notes, tally->unsearched.count, fitter_measure(&fitter) + budget / NOTES_SHARE);
        fitter_raise(&fitter, &list.files, MIN(tally->files.count, budget), budget);
    }
    write(&list, out);
}
