/* Where a server keeps its checkouts open between queries. Safe from any thread: one is off the shelf while in use. */
#ifndef CODE_SHELF_H
#define CODE_SHELF_H

#include "code/corpus/kinds/indexed.h"

enum { SHELF_ROOM = 4 };

/* From now on checkouts are kept, and watch their trees unless WINNOW_NO_WATCH is set. Call before any thread starts.
 */
void shelf_open(void);
/* Closes the kept ones. Call after the threads have ended. */
void shelf_close(void);

/* NULL when it is not kept. */
IndexedCorpus *shelf_take(Str data_dir, Str root);
/* Whether a checkout that is opened now should watch its tree. */
bool shelf_watches(void);
/* Keeps one that is outside any transaction, or closes it. */
void shelf_put(IndexedCorpus *checkout);

#endif
