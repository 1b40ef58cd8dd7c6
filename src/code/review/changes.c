#include "code/review/changes.h"

#include "base/text/path.h"
#include "code/review/outlines.h"
#include "code/review/renames.h"
#include "code/review/sections.h"
#include "code/review/versions.h"
#include "code/secrets/mask.h"

/* These formats hold settings as well as raw data. Nobody writes this many bytes of settings in one change. */
static const char SETTINGS_OR_DATA[] = "json geojson har yaml yml xml sql txt csv tsv jsonl ndjson";
enum { HAND_WRITTEN_BYTES_MAX = 16000 };

static size_t count_changed_bytes(const DiffLines *lines) {
    size_t bytes = 0;
    for (uint32_t line = 1; line <= lines->count; line++) {
        if (lines->is_changed[line]) bytes += lines->text[line].len + 1;
    }
    return bytes;
}

static bool is_raw_data(const ChangedFile *file) {
    size_t bytes = count_changed_bytes(&file->before.lines) + count_changed_bytes(&file->after.lines);
    return bytes > HAND_WRITTEN_BYTES_MAX && str_among(path_extension(file->path), SETTINGS_OR_DATA);
}

static size_t count_changed(const DiffLines *lines) {
    size_t count = 0;
    for (uint32_t line = 1; line <= lines->count; line++) count += lines->is_changed[line];
    return count;
}

static bool is_minified(const Corpus *corpus, Str path) {
    const FileRows *skipped = &corpus->skipped_files;
    for (size_t i = 0; i < skipped->count; i++) {
        if (skipped->items[i].skip == SKIP_MINIFIED && str_equal(skipped->items[i].path, path)) return true;
    }
    return false;
}

/* Then it is more likely the filter's doing than an edit. */
static bool is_mostly_changed(const DiffLines *lines) {
    size_t changed = 0;
    size_t kept = 0;
    for (uint32_t line = 1; line <= lines->count; line++) {
        if (!str_trim(lines->text[line]).len) continue;
        changed += lines->is_changed[line];
        kept += !lines->is_changed[line];
    }
    return changed > kept;
}

static void compare_file(Corpus *corpus, ChangedFile *file) {
    Arena *arena = corpus->arena;
    file->role = is_minified(corpus, file->path) ? ROLE_GENERATED : role_of_path(corpus, file->path);
    file->hides_lines = !file_was_compared(file);
    if (!file_was_compared(file)) return;
    line_diff(&file->before.lines, &file->after.lines);
    if (file->lacks_its_filter && is_mostly_changed(&file->before.lines)) {
        file->hides_lines = true;
        return;
    }
    if (is_raw_data(file)) file->role = ROLE_GENERATED;
    file->removed = count_changed(&file->before.lines);
    file->added = count_changed(&file->after.lines);
    if (content_is_secret(arena, corpus->root, file->old_path, file->before.text) ||
        content_is_secret(arena, corpus->root, file->path, file->after.text)) {
        file->hides_lines = true;
        vec_push(arena, &file->notes, S("may hold secrets"));
    }
    bool bytes_differ = file->before.identity != file->after.identity;
    bool is_on_both_sides = file->before.exists && file->after.exists;
    if (is_on_both_sides && bytes_differ && !file->added && !file->removed && !file->notes.count)
        vec_push(arena, &file->notes, S("only its line ends or encoding"));
}

static int by_role(const void *left, const void *right) {
    const ChangedFile *a = left;
    const ChangedFile *b = right;
    return a->role != b->role ? COMPARE(a->role, b->role) : str_compare(a->path, b->path);
}

/* A secret that was replaced by another of its kind leaves the same line, so a note must tell of it. */
static void mask_versions(Arena *arena, ChangedFile *file) {
    Masked before = mask_secrets(arena, file->before.text);
    Masked after = mask_secrets(arena, file->after.text);
    file->before.text = before.text;
    file->after.text = after.text;
    if (before.count && after.count && before.digest != after.digest)
        vec_push(arena, &file->notes, S("its masked secrets differ"));
}

static ChangedFiles compare_files(Corpus *corpus, ChangedFiles all, const PathFilter *filter) {
    ChangedFiles files = {0};
    for (size_t i = 0; i < all.count; i++) {
        mask_versions(corpus->arena, &all.items[i]);
        all.items[i].before.lines = line_diff_split(corpus->arena, all.items[i].before.text);
        all.items[i].after.lines = line_diff_split(corpus->arena, all.items[i].after.text);
    }
    renames_join(corpus->arena, &all);
    for (size_t i = 0; i < all.count; i++) {
        ChangedFile *file = &all.items[i];
        if (filter_excludes(filter, file->path) && filter_excludes(filter, file->old_path)) continue;
        compare_file(corpus, file);
        vec_push(corpus->arena, &files, *file);
    }
    vec_sort(&files, by_role);
    return files;
}

static void drop_excluded(const PathFilter *filter, Sites *sites) {
    size_t kept = 0;
    for (size_t i = 0; i < sites->count; i++) {
        if (!filter_excludes(filter, node_path(sites->items[i].node))) sites->items[kept++] = sites->items[i];
    }
    sites->count = kept;
}

bool changes_read(Corpus *corpus, Str revision, const PathFilter *filter, bool with_users, Changes *out, Error *err) {
    Versions versions = {.corpus = corpus, .filter = filter};
    if (!versions_read(&versions, revision, err)) return false;
    *out = (Changes){.files = compare_files(corpus, versions.files, filter), .undecided = versions.undecided};
    outlines_fill(corpus, &out->files);
    for (size_t i = 0; i < out->files.count; i++) {
        if (!out->files.items[i].hides_lines) sections_build(corpus->arena, &out->files.items[i]);
    }
    Binder binder = binder_new(corpus);
    PathFilter anywhere = {.excluded = filter->excluded};
    out->orphans = orphans_find(&binder, &out->files);
    drop_excluded(&anywhere, &out->orphans.sites);
    if (with_users) out->users = users_find(&binder, &out->files, &out->orphans.sites, &anywhere);
    return true;
}
