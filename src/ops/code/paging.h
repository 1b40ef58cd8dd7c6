/* The text of impact and neighbors: lists of rows under one or more nodes, written a page at a time.
 *
 * The rows of all paged lists stand in one order, which does not depend on the budget, and a page is a run of that
 * order. So paging reaches each row exactly once. The other lists show their first rows, on the first page only. */
#ifndef OPS_CODE_PAGING_H
#define OPS_CODE_PAGING_H

#include "ops/code/row_lists.h"
#include "ops/operation.h"

/* Appends the page at `offset`, within the request's budget. It has at least one row, if any is left. */
void paging_write(const Request *request, Paging *paging, Buf *out);

#endif
