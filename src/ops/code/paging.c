#include "ops/code/paging.h"

#include "ops/code/list_budget.h"
#include "ops/code/page.h"

enum { FOLDED_FILES_FIRST = 2, FOLDED_FILES_MAX = 8, DIRECTIONS = 2 };
/* The paged rows keep at least one part in PAGED_ROWS_SHARE of the budget. */
enum { SIDE_ROWS_FIRST = 2, PAGED_ROWS_SHARE = 2 };

typedef struct {
    Row *row;
    Urgency urgency;
    size_t lane; /* one for each subject and direction */
    size_t turn; /* its position in that lane */
} Queued;

typedef VEC(Queued) Queue;

static int paging_order(const void *left, const void *right) {
    const Queued *a = left;
    const Queued *b = right;
    if (a->row->in_tests != b->row->in_tests) return COMPARE(a->row->in_tests, b->row->in_tests);
    if (a->urgency != b->urgency) return COMPARE(a->urgency, b->urgency);
    if (a->turn != b->turn) return COMPARE(a->turn, b->turn);
    return COMPARE(a->lane, b->lane);
}

static int place_order(const void *a, const void *b) {
    return COMPARE(((const Row *)a)->place, ((const Row *)b)->place);
}

/* Lanes take turns, so that a subject with many rows does not crowd out its namesakes. */
static Queue queue_rows(const Paging *paging) {
    Queue queue = {0};
    for (size_t i = 0; i < paging->subjects.count; i++) {
        const Subject *subject = &paging->subjects.items[i];
        size_t turns[DIRECTIONS][2] = {{0}};
        for (size_t j = 0; j < subject->lists.count; j++) {
            const RowList *list = &subject->lists.items[j];
            for (size_t k = 0; list->is_paged && k < list->rows.count; k++) {
                Row *row = &list->rows.items[k];
                size_t turn = turns[list->is_outgoing][row->in_tests]++;
                vec_push(paging->arena, &queue, (Queued){row, list->urgency, i * DIRECTIONS + list->is_outgoing, turn});
            }
        }
    }
    vec_sort(&queue, paging_order);
    return queue;
}

/* Numbers the rows and sorts each list by that. The queue's `row` pointers are stale afterwards. */
static void place_rows(Paging *paging, const Queue *queue, Page *page) {
    page->total = queue->count;
    for (size_t i = 0; i < queue->count; i++) {
        queue->items[i].row->place = i;
        page->tests_start += !queue->items[i].row->in_tests;
    }
    for (size_t i = 0; i < paging->subjects.count; i++) {
        Subject *subject = &paging->subjects.items[i];
        for (size_t j = 0; j < subject->lists.count; j++) {
            if (subject->lists.items[j].is_paged) vec_sort(&subject->lists.items[j].rows, place_order);
        }
    }
}

static size_t find_fold_start(const Page *page) {
    const Paging *paging = page->paging;
    if (!paging->folds_tests || page->total - page->tests_start <= TESTS_HANDFUL) return page->total;
    /* When only tests use it, a few are shown: the offset that unfolds the others cannot be 0. */
    size_t start = page->tests_start ? page->tests_start : TESTS_HANDFUL;
    return paging->offset < start ? start : page->total;
}

/* Where the page would end if tokens were free. */
static size_t find_last_end(const Page *page, const Queue *queue) {
    const Paging *paging = page->paging;
    size_t *taken = ARENA_NEW(paging->arena, size_t, paging->subjects.count * DIRECTIONS);
    size_t end = MIN(paging->offset, page->total);
    for (; end < queue->count && end < page->fold_start; end++) {
        if (taken[queue->items[end].lane]++ == paging->page_limit) break;
    }
    return end;
}

static void fit_page(Page *page, size_t last_end, size_t budget) {
    const Paging *paging = page->paging;
    Fitter fitter = fitter_new(paging->arena, page_write, page);
    page->end = MIN(paging->offset + 1, last_end);
    page->side_rows = 0;
    page->folded_files = FOLDED_FILES_FIRST;
    if (fitter_measure(&fitter) > budget) page->folded_files = 0;
    if (fitter_measure(&fitter) > budget) page->is_brief = true;
    if (fitter_measure(&fitter) > budget) {
        page->clip = CLIP_BYTES_LEAST;
        fitter_raise(&fitter, &page->clip, CLIP_BYTES_MOST, budget);
    }
    size_t least_end = page->end;
    fitter_raise(&fitter, &page->end, last_end, budget);
    if (page->end < last_end) {
        /* A second page is needed anyway, so the other lists get a row or two before this one is filled. */
        page->end = least_end;
        fitter_raise(&fitter, &page->side_rows, SIDE_ROWS_FIRST, budget - budget / PAGED_ROWS_SHARE);
        fitter_raise(&fitter, &page->end, last_end, budget);
    }
    fitter_raise(&fitter, &page->side_rows, budget, budget);
    fitter_raise(&fitter, &page->folded_files, FOLDED_FILES_MAX, budget);
}

void paging_write(const Request *request, Paging *paging, Buf *out) {
    Page page = {request, paging, .side_rows = SIZE_MAX, .clip = NO_CLIP};
    size_t budget = list_budget(request);
    Queue queue = queue_rows(paging);
    place_rows(paging, &queue, &page);
    page.fold_start = find_fold_start(&page);
    page.end = find_last_end(&page, &queue);
    page.is_brief = paging->offset > 0;
    if (budget != NO_BUDGET) fit_page(&page, page.end, budget);
    page_write(&page, out);
}
