/* What the files behind store.h share: the connection, and its prepared statements. */
#ifndef CODE_STORE_SQL_H
#define CODE_STORE_SQL_H

#include <sqlite3.h>

#include "base/error.h"
#include "code/index/store_state.h"
#include "os/fs.h"

typedef struct Store Store;

typedef enum {
    GET_VERSION,
    GET_STATE,
    GET_MOMENT,
    PUT_STATE,
    GET_FILES,
    GET_FILE_HASH,
    PUT_FILE,
    DELETE_FILE,
    GET_OUTLINE,
    GET_OUTLINES,
    PUT_OUTLINE,
    GET_SEGMENTS,
    GET_LAST_SEGMENT,
    PUT_SEGMENT,
    DELETE_SEGMENT,
    GET_BLOCK,
    GET_BLOCKS,
    PUT_BLOCK,
    DELETE_BLOCKS,
    GET_SLABS,
    PUT_SLAB,
    DELETE_SLAB,
    GET_SLAB_ROW,
    PUT_SLAB_ROW,
    DELETE_SLAB_ROWS,
    STATEMENTS,
} Statement;

struct Store {
    Arena arena;
    Str path;
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENTS];
    sqlite3_stmt *current;
    int position;    /* of the last parameter bound, or of the next column to read */
    bool must_fold;  /* it has been written afresh, so its file alone should hold it */
    bool leaves_log; /* it only looked, so folding the log is left to the writer */
    Error failure;
    bool is_full; /* the failure is that its disk is */

    /* While it waits for another writer. */
    int64_t wait_began_ns;
    int64_t last_progress_ns;
    int64_t written_ns;

    bool is_in_memory;
    Store *base;           /* or NULL: holds the outlines and blocks that an index in memory started with */
    StoreState base_state; /* which the rows that were copied from it belong to */
    uint32_t base_segment; /* the highest id among its segments */

    bool is_unlocked; /* it is read with no lock, so only `opened_as` can tell that nobody wrote meanwhile */
    FsInfo opened_as;
};

/* Remembers the first failure among SQLite's result codes. */
void db_note(Store *store, int code);
/* Makes a failure of `store->base` the store's own. */
void db_share_failure_of_base(Store *store);

/* Runs SQL that has no parameters and gives no rows. */
void db_execute(Store *store, const char *sql);

/* A statement is used as: start, bind each parameter, then step and read each column in order. */
void db_start(Store *store, Statement statement);
void db_bind_int(Store *store, int64_t value);
void db_bind_bytes(Store *store, Str bytes);
/* False when there is no further row. */
bool db_step(Store *store);
int64_t db_next_int(Store *store);
/* Valid until the next step or statement. */
Str db_next_bytes(Store *store);
/* Lets go of the current statement's row. Starting another does so too. */
void db_finish(Store *store);

#endif
