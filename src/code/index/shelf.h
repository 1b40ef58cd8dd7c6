/* Where a server keeps its views between queries. Safe from any thread: a view is off the shelf while it is in use. */
#ifndef CODE_SHELF_H
#define CODE_SHELF_H

#include "code/index/view.h"

/* From now on views are kept, and watch their trees unless WINNOW_NO_WATCH is set. Call before any thread starts. */
void shelf_open(void);
/* Closes the kept views. Call after the threads have ended. */
void shelf_close(void);

/* The kept view of a repository's index, or NULL. */
View *shelf_take(Str data_dir, Str root);
/* Whether a view that is opened now should watch its tree. */
bool shelf_watches(void);
/* Keeps a view that is outside any transaction, or closes it. */
void shelf_put(View *view);

#endif
