/* What impact and neighbors have to list, before it is cut into pages. */
#ifndef OPS_CODE_ROW_LISTS_H
#define OPS_CODE_ROW_LISTS_H

#include "code/corpus/node.h"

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

#endif
