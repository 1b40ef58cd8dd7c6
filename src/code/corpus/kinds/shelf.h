/* Where a server keeps its checkouts open between queries. Safe from any thread.
 *
 * Each is kept once, with one set of watches, and queries take turns at it. They wait while its index is brought
 * up to date, which each would have to do. One that would wait behind a slow query gets no turn, and opens the index
 * for itself as a command does. */
#ifndef CODE_SHELF_H
#define CODE_SHELF_H

#include "code/corpus/kinds/indexed.h"
#include "os/channel.h"

enum { SHELF_ROOM = 4 };

/* From now on checkouts are kept, and watch their trees unless WINNOW_NO_WATCH is set. Those that do are advertised as
 * `listener`'s, unless that is NULL. Call before any thread starts. */
void shelf_open(const Listener *listener);
/* Closes the kept ones. Call after the threads have ended. */
void shelf_close(void);

/* Where the servers that watch `root` advertise: see channel.h. */
Str shelf_board(Arena *arena, Str data_dir, Str root);

typedef enum {
    SHELF_LACKS,
    SHELF_HAS,
    SHELF_IS_OCCUPIED, /* by slow work */
} ShelfState;

ShelfState shelf_state(Str data_dir, Str root);

/* One query's use of a place on the shelf. */
typedef struct ShelfTurn ShelfTurn;

/* Waits for a turn; NULL when there is none to be had. `*kept` is NULL unless the checkout is open already. */
ShelfTurn *shelf_take(const CorpusPlace *place, IndexedCorpus **kept);
/* Whether a checkout that is opened in a turn should watch its tree. */
bool shelf_watches(void);
/* Says that the index is up to date, and the query begins. Takes NULL. */
void shelf_begin_query(ShelfTurn *turn);
/* Ends the turn, and keeps the checkout, which is outside any transaction. With no turn, closes it. Takes NULLs. */
void shelf_put(ShelfTurn *turn, IndexedCorpus *checkout);

/* The turn of a place that `is_indexed_ahead` comes before any question. Queries that wait for it are shown what is
 * reported here. `stage` must be static. */
void shelf_report_ahead(const char *stage, size_t done, size_t total);
/* Whether any query has had to wait for that turn. */
bool shelf_is_waited_for(void);

#endif
