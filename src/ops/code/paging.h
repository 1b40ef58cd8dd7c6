/* The text of impact and neighbors: lists of rows under one or more nodes, written a page at a time.
 *
 * The rows of all paged lists stand in one order, which does not depend on the budget, and a page is a run of that
 * order. So paging reaches each row exactly once. The other lists show their first rows, on the first page only. */
#ifndef OPS_CODE_PAGING_H
#define OPS_CODE_PAGING_H

#include "code/corpus/node.h"
#include "ops/operation.h"

/* So many rows in tests are listed like any others; more are folded into counts. */
enum { TESTS_HANDFUL = 5 };

typedef enum {
    ROWS_SITES,       /* "path:118  caller | the line" */
    ROWS_DEFINITIONS, /* "path:7  callee" */
    ROWS_FARTHER,     /* "path:7  caller  via name" */
    ROWS_NAMES,       /* "open, len", all on one line */
} RowForm;

typedef struct {
    Node node;
    uint32_t line; /* of a site */
    Node via;      /* of a farther row */
    bool is_guess; /* a definition that is marked "(by name only)" */
    bool in_tests; /* it is paged after all that are not */
    size_t place;  /* in the order of paging; paging_write sets it */
} Row;

/* Among paged lists, which are given room first. Equals take turns. */
typedef enum { URGENCY_CERTAIN, URGENCY_NAME_ONLY, URGENCY_MENTION } Urgency;

typedef struct {
    Str heading; /* a whole line; a list without rows is just a remark */
    RowForm form;
    VEC(Row) rows;
    size_t shared; /* further rows, which another subject lists */
    bool is_outgoing;
    bool is_paged;
    Urgency urgency;
    size_t most;      /* the rows to show, if it is not paged */
    const char *rest; /* what lists the others then, such as "--only routes"; or NULL */
} RowList;

typedef VEC(RowList) RowLists;

typedef struct {
    Node node;
    RowLists lists;
} Subject;

typedef struct {
    Arena *arena;
    Str preface; /* whole lines */
    VEC(Subject) subjects;
    Str closing;      /* whole lines, with no text of the user's */
    Nodes namesakes;  /* listed after `closing`, as room allows */
    const char *noun; /* what a paged row is: "use" */
    size_t offset;
    size_t page_limit; /* the most rows on a page for each subject and direction */
    bool folds_tests;
} Paging;

/* Appends the page at `offset`, within the request's budget. It has at least one row, if any is left. */
void paging_write(const Request *request, Paging *paging, Buf *out);

#endif
