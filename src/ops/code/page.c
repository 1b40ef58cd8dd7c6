#include "ops/code/page.h"

#include <stdlib.h>

#include "base/text/text.h"
#include "ops/code/forms.h"
#include "ops/code/list_budget.h"
#include "ops/hints.h"

enum { NAMESAKES_LISTED_MAX = 12 };

/* Positions in a list's rows. */
typedef struct {
    size_t start;
    size_t end;
} Run;

static size_t count_before(const RowList *list, size_t place) {
    size_t count = 0;
    while (count < list->rows.count && list->rows.items[count].place < place) count++;
    return count;
}

static Run run_on_page(const Page *page, const RowList *list) {
    if (list->is_paged) return (Run){count_before(list, page->paging->offset), count_before(list, page->end)};
    if (page->is_brief) return (Run){0};
    return (Run){0, MIN(list->rows.count, MIN(list->most, page->side_rows))};
}

static void write_row(Buf *out, RowForm form, const Row *row) {
    switch (form) {
    case ROWS_SITES: add_site(out, row->node, row->line); break;
    case ROWS_NAMES: text_add_one_line(out, node_name(row->node)); break;
    case ROWS_DEFINITIONS:
        add_target(out, row->node);
        if (row->is_guess) buf_add_c(out, "  (by name only)");
        break;
    case ROWS_FARTHER:
        add_target(out, row->node);
        buf_add_c(out, "  via ");
        text_add_one_line(out, node_name(row->via));
        break;
    }
}

static void write_rows(Buf *out, const RowList *list, Run run) {
    const char *separator = list->form == ROWS_NAMES ? ", " : "\n  ";
    for (size_t i = run.start; i < run.end; i++) {
        buf_add_c(out, i == run.start ? "  " : separator);
        write_row(out, list->form, &list->rows.items[i]);
    }
    if (run.start < run.end) buf_add_char(out, '\n');
}

typedef struct {
    FileIndex file;
    size_t rows;
} FileCount;

static int fullest_first(const void *left, const void *right) {
    const FileCount *a = left;
    const FileCount *b = right;
    if (a->rows != b->rows) return COMPARE(b->rows, a->rows);
    return COMPARE(a->file, b->file);
}

/* "  31 in tests: tests/a.py 20, tests/b.py 6, and 3 more files". A file's rows follow one another. */
static void write_fold(Buf *out, const Page *page, const Row *rows, size_t count) {
    FileCount *files = memory_zeroed(count, sizeof *files);
    size_t file_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || rows[i].node.file != rows[i - 1].node.file) files[file_count++].file = rows[i].node.file;
        files[file_count - 1].rows++;
    }
    sort_items(files, file_count, sizeof *files, fullest_first);
    size_t named = MIN(file_count, page->folded_files);
    buf_format(out, "  %zu in tests", count);
    for (size_t i = 0; i < named; i++) {
        buf_add_c(out, i ? ", " : ": ");
        Corpus *corpus = rows[0].node.corpus;
        add_path(out, corpus, corpus_path(corpus, files[i].file));
        buf_format(out, " %zu", files[i].rows);
    }
    size_t others = file_count - named;
    if (others) buf_format(out, named ? ", and %zu more file%s" : ", in %zu file%s", others, plural(others));
    buf_add_char(out, '\n');
    free(files);
}

static void write_list(Buf *out, const Page *page, const RowList *list) {
    Run run = run_on_page(page, list);
    if (page->is_brief && run.start == run.end) return;
    buf_add(out, list->heading);
    write_rows(out, list, run);
    size_t unfolded = list->is_paged ? count_before(list, page->fold_start) : list->rows.count;
    if (run.end < unfolded) {
        buf_format(out, run.end ? "  and %zu more" : "  %zu not listed", unfolded - run.end);
        if (!list->is_paged && list->rest) buf_format(out, " (%s lists them)", list->rest);
        buf_add_char(out, '\n');
    }
    if (page->is_brief) return;
    if (unfolded < list->rows.count) write_fold(out, page, list->rows.items + unfolded, list->rows.count - unfolded);
    if (list->shared) buf_format(out, "  %zu shared with a namesake, and listed there\n", list->shared);
}

static bool has_row_on_page(const Page *page, const Subject *subject) {
    for (size_t i = 0; i < subject->lists.count; i++) {
        Run run = run_on_page(page, &subject->lists.items[i]);
        if (run.start < run.end) return true;
    }
    return false;
}

static void write_subjects(Buf *out, const Page *page) {
    const Paging *paging = page->paging;
    bool is_empty = page->end <= paging->offset;
    size_t written = 0;
    for (size_t i = 0; i < paging->subjects.count; i++) {
        const Subject *subject = &paging->subjects.items[i];
        bool heads_empty_page = is_empty && !i;
        if (page->is_brief && !heads_empty_page && !has_row_on_page(page, subject)) continue;
        buf_add_c(out, written++ ? "\n## " : "## ");
        add_node(out, subject->node);
        buf_add_char(out, '\n');
        for (size_t j = 0; j < subject->lists.count; j++) write_list(out, page, &subject->lists.items[j]);
    }
}

static void write_closing(Buf *out, const Page *page) {
    const Paging *paging = page->paging;
    buf_add(out, paging->closing);
    if (page->is_brief) {
        if (paging->subjects.count)
            buf_format(out, "The other lists and counts need a larger %s.\n", hint_parameter(page->request, "budget"));
        return;
    }
    for (size_t i = 0; i < MIN(paging->namesakes.count, MIN(page->side_rows, NAMESAKES_LISTED_MAX)); i++) {
        buf_add_c(out, "  ");
        add_target(out, paging->namesakes.items[i]);
        buf_add_char(out, '\n');
    }
}

/* The one line that names an offset. */
static void write_left_out(Buf *out, const Page *page) {
    const char *noun = page->paging->noun;
    if (page->paging->offset && page->paging->offset >= page->total) {
        buf_format(out, "nothing at this offset: %zu %s%s in all\n", page->total, noun, plural(page->total));
        return;
    }
    size_t rest = page->total - page->end;
    size_t in_tests = page->total - MAX(page->end, page->tests_start);
    if (!rest) return;
    buf_format(out, "left out: %zu %s%s", rest, noun, plural(rest));
    if (in_tests == rest) {
        buf_add_c(out, " in tests");
    } else if (in_tests) {
        buf_format(out, ", %zu of them in tests", in_tests);
    }
    buf_format(out, " (next page: %s)\n", hint_setting(page->request, "offset", page->end));
}

void page_write(const void *context, Buf *out) {
    const Page *page = context;
    Buf body = {0};
    buf_add(&body, page->paging->preface);
    write_subjects(&body, page);
    add_clipped_lines(out, buf_str(&body), page->clip);
    buf_free(&body);
    if (!page->paging->offset) write_closing(out, page);
    if (page->paging->subjects.count) write_left_out(out, page);
}
