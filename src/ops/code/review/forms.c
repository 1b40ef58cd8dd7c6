#include "ops/code/review/forms.h"

#include "base/text/path.h"
#include "base/text/text.h"
#include "base/text/utf8.h"
#include "code/pack/excerpt.h"
#include "ops/hints.h"

enum { PATHS_IN_NOTE_MAX = 5, ROW_BYTES_MAX = 2000, SITE_BYTES_MAX = 200 };

Shown review_shown(const Review *review, const ChangedFile *file) {
    size_t shown = 0;
    size_t all = 0;
    for (size_t i = 0; i < file->sections.count; i++) {
        shown += review_rows_shown(review, &file->sections.items[i]);
        all += file->sections.items[i].rows.count;
    }
    if (!shown) return SHOWN_NONE;
    return shown == all ? SHOWN_ALL : SHOWN_PART;
}

bool review_names(const Review *review, const ChangedFile *file) {
    return (size_t)(file - review->changes.files.items) < review->named_files ||
           review_shown(review, file) != SHOWN_NONE;
}

static size_t count_unnamed(const Review *review) {
    size_t count = 0;
    for (size_t i = 0; i < review->changes.files.count; i++)
        count += !review_names(review, &review->changes.files.items[i]);
    return count;
}

bool review_is_cut(const Review *review) {
    const Changes *changes = &review->changes;
    return review->rows < review->all_rows || review->orphans < changes->orphans.sites.count ||
           review->users < changes->users.list.count || count_unnamed(review);
}

static Str folder_at_depth(Str path, size_t depth) {
    Str folder = path_parent(path);
    while (folder.len && str_count(folder, '/') >= depth) folder = path_parent(folder);
    return folder;
}

static int by_path(const void *a, const void *b) {
    return str_compare(((const Folder *)a)->path, ((const Folder *)b)->path);
}

Folders review_folders(Arena *arena, const Review *review) {
    Folders folders = {0};
    IntMap positions = {0};
    for (size_t i = 0; i < review->changes.files.count; i++) {
        const ChangedFile *file = &review->changes.files.items[i];
        if (review_names(review, file)) continue;
        Str path = folder_at_depth(file->path, review->folder_depth);
        size_t position = int_map_number(arena, &positions, hash64(path));
        if (position >= folders.count) vec_push(arena, &folders, (Folder){.path = path});
        Folder *folder = &folders.items[position];
        folder->files++;
        folder->added += file->added;
        folder->removed += file->removed;
    }
    vec_sort(&folders, by_path);
    return folders;
}

Str review_summary(Arena *arena, const Review *review) {
    const ChangedFiles *files = &review->changes.files;
    size_t added = 0;
    size_t removed = 0;
    for (size_t i = 0; i < files->count; i++) {
        added += files->items[i].added;
        removed += files->items[i].removed;
    }
    return str_format(arena, "%zu file%s changed, +%zu -%zu.", files->count, plural(files->count), added, removed);
}

static Str list_paths(Arena *arena, const StrList *paths) {
    StrList first = {paths->items, MIN(paths->count, PATHS_IN_NOTE_MAX), 0};
    Str named = str_join(arena, &first, ", ");
    if (first.count == paths->count) return named;
    return str_format(arena, "%s and %zu more", named.data, paths->count - first.count);
}

StrList review_notes(Arena *arena, const Review *review) {
    const Changes *changes = &review->changes;
    StrList notes = {0};
    StrList gone = {0};
    for (size_t i = 0; i < changes->files.count; i++) {
        const ChangedFile *file = &changes->files.items[i];
        /* To a file that still imports it, a renamed file is as good as deleted. */
        if (!file->after.exists || str_list_has(&changes->orphans.lost_paths, file->old_path))
            vec_push(arena, &gone, file->old_path);
    }
    if (!changes->files.count && !changes->undecided.count) {
        bool is_narrowed = request_has(review->request, "path");
        vec_push(arena, &notes,
                 is_narrowed ? S("No file at that path has changed.") : S("No indexed file has changed."));
    }
    if (gone.count && review->with_notes)
        vec_push(arena, &notes, str_format(arena, "Deleted: %s.", list_paths(arena, &gone).data));
    if (changes->undecided.count) {
        size_t count = changes->undecided.count;
        Str which = review->with_notes ? list_paths(arena, &changes->undecided)
                                       : str_format(arena, "%zu file%s", count, plural(count));
        vec_push(arena, &notes,
                 str_format(arena, "Touched, and only git diff can run the filter to compare: %s.", which.data));
    }
    return notes;
}

static size_t count_lines_left_out(const Review *review, size_t *file_count) {
    size_t lines = 0;
    *file_count = 0;
    for (size_t i = 0; i < review->changes.files.count; i++) {
        const ChangedFile *file = &review->changes.files.items[i];
        if (!file->sections.count) continue;
        size_t missing = file->added + file->removed;
        for (size_t j = 0; j < file->sections.count; j++) {
            const Section *section = &file->sections.items[j];
            for (size_t k = 0; k < review_rows_shown(review, section); k++)
                missing -= section->rows.items[k].kind != ROW_KEPT;
        }
        lines += missing;
        *file_count += missing > 0;
    }
    return lines;
}

static Str describe_left_out(Arena *arena, const Review *review) {
    StrList parts = {0};
    size_t files;
    size_t lines = count_lines_left_out(review, &files);
    size_t orphans = review->changes.orphans.sites.count - review->orphans;
    size_t names = count_unnamed(review);
    if (lines)
        vec_push(arena, &parts,
                 str_format(arena, "%zu line%s of %zu file%s", lines, plural(lines), files, plural(files)));
    if (orphans) vec_push(arena, &parts, str_format(arena, "%zu use%s of removed code", orphans, plural(orphans)));
    if (names) vec_push(arena, &parts, str_format(arena, "%zu name%s", names, plural(names)));
    return str_join(arena, &parts, ", ");
}

static Str describe_remedy(Arena *arena, const Review *review) {
    const Request *request = review->request;
    if (review->is_limited) return str_format(arena, "a larger %s", hint_parameter(request, "limit"));
    const char *path = request->is_tool_call ? "path=[FILE]" : "--path FILE";
    Str budget = review->enough_budget ? str_from(hint_setting(request, "budget", review->enough_budget))
                                       : str_format(arena, "a larger %s", hint_parameter(request, "budget"));
    return review->changes.files.count > 1 ? str_format(arena, "%s or %s", path, budget.data) : budget;
}

StrList review_hints(Arena *arena, const Review *review) {
    StrList hints = {0};
    Str left_out = describe_left_out(arena, review);
    if (left_out.len)
        vec_push(arena, &hints,
                 str_format(arena, "Left out: %s; use %s.", left_out.data, describe_remedy(arena, review).data));
    const Users *users = &review->changes.users;
    size_t unlisted = users->total - review->users;
    if (unlisted) {
        vec_push(arena, &hints,
                 str_format(arena, "Callers and tests not shown: %zu%s; use %s NAME.", unlisted,
                            users->partial ? "+" : "", hint_operation(review->request, "impact")));
    }
    return hints;
}

/* White space at the end stays, since it may be the change. */
static void add_row(const Row *row, Buf *out) {
    static const char MARKS[] = {[ROW_KEPT] = ' ', [ROW_REMOVED] = '-', [ROW_ADDED] = '+'};
    Str shown = utf8_truncate(row->text, ROW_BYTES_MAX);
    buf_add_char(out, MARKS[row->kind]);
    text_add_one_line(out, shown);
    if (shown.len < row->text.len) buf_format(out, "… (%zu more bytes)", row->text.len - shown.len);
    buf_add_char(out, '\n');
}

void review_add_rows(const Review *review, const ChangedFile *file, const Section *section, Buf *out) {
    size_t shown = review_rows_shown(review, section);
    bool heading_has_start =
        section->continues || section_is_gone(file, section) || section->rows.items[0].line == section->start_line;
    for (size_t i = 0; i < shown; i++) {
        const Row *row = &section->rows.items[i];
        if (row->after_gap || (!i && !heading_has_start)) buf_format(out, "@@ %u\n", row->line);
        add_row(row, out);
    }
    if (shown < section->rows.count) buf_add_c(out, "...\n");
}

void review_add_numbered(Site site, Buf *out) {
    buf_format(out, "%u ", site.line);
    excerpt_add_line(out, corpus_line(site.node.corpus, site.node.file, site.line), SITE_BYTES_MAX);
    buf_add_char(out, '\n');
}
