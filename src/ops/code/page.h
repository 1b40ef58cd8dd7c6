/* One page of a Paging: paging.c chooses its settings, and page.c writes it. */
#ifndef OPS_CODE_PAGE_H
#define OPS_CODE_PAGE_H

#include "code/pack/fit.h"
#include "ops/code/row_lists.h"
#include "ops/operation.h"

typedef struct {
    const Request *request;
    const Paging *paging;
    size_t total;       /* paged rows */
    size_t tests_start; /* the place of the first in tests */
    size_t fold_start;  /* rows from here on are counted by file; `total` when none is */

    size_t end;          /* the place after the page's last row */
    size_t side_rows;    /* of each list that is not paged */
    size_t folded_files; /* named in each count by file */
    bool is_brief;       /* only the lists that have a row on this page are written */
    size_t clip;         /* see add_clipped_lines */
} Page;

/* Takes a Page. */
ReplyWriter page_write;

#endif
