#include "base/text/text.h"
#include "code/review/sections.h"
#include "ops/code/forms.h"
#include "ops/code/review/forms.h"

/* What happened to the file as a whole. */
static StrList remarks_on(Arena *arena, const ChangedFile *file) {
    StrList remarks = {0};
    if (!file->before.exists) vec_push(arena, &remarks, S("new file"));
    if (!file->after.exists) vec_push(arena, &remarks, S("deleted"));
    if (file_was_renamed(file))
        vec_push(arena, &remarks, str_format(arena, "renamed from %.*s", STR_ARG(file->old_path)));
    for (size_t i = 0; i < file->notes.count; i++) vec_push(arena, &remarks, file->notes.items[i]);
    return remarks;
}

static void add_remarks(Arena *arena, const StrList *remarks, Buf *out) {
    if (remarks->count) {
        buf_add_c(out, "  (");
        text_add_one_line(out, str_join(arena, remarks, "; "));
        buf_add_char(out, ')');
    }
    buf_add_char(out, '\n');
}

/* For the sections from `first` to `last`, which are one stretch of the file. */
static void add_heading(Arena *arena, const ChangedFile *file, const Section *first, const Section *last, bool is_first,
                        Buf *out) {
    uint32_t symbol = 0;
    size_t definitions = 0;
    for (const Section *section = first; section <= last; section++) {
        if (!section->symbol) continue;
        symbol = section->symbol;
        definitions++;
    }
    buf_add_c(out, "## ");
    text_add_one_line(out, file->path);
    buf_format(out, ":%u", first->start_line);
    if (last->end_line > first->start_line) buf_format(out, "-%u", last->end_line);
    if (definitions == 1) {
        buf_add_c(out, "  ");
        text_add_one_line(out, sections_label(arena, &first->version->outline, symbol));
    }
    StrList remarks = {0};
    StrList of_file = remarks_on(arena, file);
    bool is_on_both_sides = file->before.exists && file->after.exists;
    if (is_on_both_sides) vec_push(arena, &remarks, section_is_gone(file, first) ? S("removed") : S("changed"));
    for (size_t i = 0; (is_first || !is_on_both_sides) && i < of_file.count; i++)
        vec_push(arena, &remarks, of_file.items[i]);
    add_remarks(arena, &remarks, out);
}

static bool runs_on(const Review *review, const Section *section) {
    return section[1].continues && review_rows_shown(review, section) == section->rows.count &&
           review_rows_shown(review, section + 1);
}

static void write_sections(Arena *arena, const Review *review, const ChangedFile *file, Buf *out) {
    const Section *sections = file->sections.items;
    bool is_first = true;
    for (size_t i = 0; i < file->sections.count; i++) {
        if (!review_rows_shown(review, &sections[i])) continue;
        size_t first = i;
        while (i + 1 < file->sections.count && runs_on(review, &sections[i])) i++;
        add_heading(arena, file, &sections[first], &sections[i], is_first, out);
        for (size_t j = first; j <= i; j++) review_add_rows(review, file, &sections[j], out);
        is_first = false;
    }
}

static void write_orphans(const Review *review, Buf *out) {
    const Site *sites = review->changes.orphans.sites.items;
    for (size_t i = 0; i < review->orphans; i++) {
        if (!i || !node_equal(sites[i].node, sites[i - 1].node)) {
            buf_add_c(out, "## ");
            add_node(out, sites[i].node);
            buf_format(out, "  (%s)\n", why_text(WHY_USES_REMOVED));
        }
        review_add_numbered(sites[i], out);
    }
}

static void write_users(const Review *review, Buf *out) {
    const User *users = review->changes.users.list.items;
    for (size_t i = 0; i < review->users; i++) {
        buf_add_c(out, users[i].why == WHY_TESTS_CHANGED ? "tested by  " : "called by  ");
        add_site(out, users[i].site.node, users[i].site.line);
        buf_add_char(out, '\n');
    }
}

static void write_file_line(Arena *arena, const Review *review, const ChangedFile *file, Buf *out) {
    StrList remarks = remarks_on(arena, file);
    if (review_shown(review, file) == SHOWN_PART) vec_push(arena, &remarks, S("part shown"));
    text_add_one_line(out, file->path);
    if (file->added || file->removed) buf_format(out, "  +%zu -%zu", file->added, file->removed);
    add_remarks(arena, &remarks, out);
}

static void write_other_files(Arena *arena, const Review *review, Buf *out) {
    Buf lines = {0};
    for (size_t i = 0; i < review->changes.files.count; i++) {
        const ChangedFile *file = &review->changes.files.items[i];
        if (review_names(review, file) && review_shown(review, file) != SHOWN_ALL)
            write_file_line(arena, review, file, &lines);
    }
    Folders folders = review_folders(arena, review);
    for (size_t i = 0; i < folders.count; i++) {
        const Folder *folder = &folders.items[i];
        text_add_one_line(&lines, folder->path.len ? folder->path : S("."));
        buf_format(&lines, "/  +%zu -%zu  (%zu file%s)\n", folder->added, folder->removed, folder->files,
                   plural(folder->files));
    }
    if (lines.len) buf_add_c(out, review->rows ? "## also changed\n" : "## changed\n");
    buf_add(out, buf_str(&lines));
    buf_free(&lines);
}

static void write_sentences(Arena *arena, const StrList *sentences, Buf *out) {
    if (!sentences->count) return;
    text_add_one_line(out, str_join(arena, sentences, " "));
    buf_add_char(out, '\n');
}

void review_write_text(const void *context, Buf *out) {
    const Review *review = context;
    const ChangedFiles *files = &review->changes.files;
    Arena arena = {0};
    StrList notes = review_notes(&arena, review);
    if (!files->count) buf_add_c(out, "No match. ");
    write_sentences(&arena, &notes, out);
    for (size_t i = 0; i < files->count; i++) write_sections(&arena, review, &files->items[i], out);
    write_other_files(&arena, review, out);
    write_orphans(review, out);
    if (files->count) {
        StrList hints = review_hints(&arena, review);
        buf_add_char(out, '\n');
        write_users(review, out);
        buf_add(out, review_summary(&arena, review));
        buf_add_char(out, hints.count ? ' ' : '\n');
        write_sentences(&arena, &hints, out);
    }
    arena_free(&arena);
}
