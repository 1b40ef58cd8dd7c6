#include "code/index/store_sql.h"

#include "code/index/write_log.h"

static const char *const SQL[STATEMENTS] = {
    [GET_VERSION] = "PRAGMA user_version",
    [GET_STATE] = "SELECT root, generation, extractor, indexed_ns, next_id, replaced, watches FROM state",
    [GET_MOMENT] = "SELECT generation, indexed_ns FROM state",
    [PUT_STATE] = ("INSERT INTO state VALUES (1, ?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET root = ?1,"
                   " generation = ?2, extractor = ?3, indexed_ns = ?4, next_id = ?5, replaced = ?6, watches = ?7"),
    [GET_FILES] = "SELECT path, id, skip, flags, stamp, hash, format, sizes, terms, edges FROM files ORDER BY path",
    [GET_FILE_HASH] = "SELECT hash FROM files WHERE path = ?",
    [PUT_FILE] = "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    [DELETE_FILE] = "DELETE FROM files WHERE path = ?",
    [GET_OUTLINE] = "SELECT bytes FROM outlines WHERE hash = ?",
    [GET_OUTLINES] = "SELECT hash, bytes FROM outlines",
    [PUT_OUTLINE] = "INSERT OR IGNORE INTO outlines VALUES (?, ?)",
    [GET_SEGMENTS] = "SELECT id, bytes, first_file, last_file, files FROM segments ORDER BY first_file",
    [GET_LAST_SEGMENT] = "SELECT max(id) FROM segments",
    [PUT_SEGMENT] = "INSERT INTO segments VALUES (?, ?, ?, ?, ?)",
    [DELETE_SEGMENT] = "DELETE FROM segments WHERE id = ?",
    [GET_BLOCK] = "SELECT place, bytes FROM blocks WHERE place >= ? AND place < ? ORDER BY place LIMIT 1",
    [GET_BLOCKS] = "SELECT place, bytes FROM blocks",
    [PUT_BLOCK] = "INSERT INTO blocks VALUES (?, ?)",
    [DELETE_BLOCKS] = "DELETE FROM blocks WHERE place >= ? AND place < ?",
    [GET_SLABS] = "SELECT id, columns FROM slabs ORDER BY id",
    [PUT_SLAB] = "INSERT INTO slabs VALUES (?, ?)",
    [DELETE_SLAB] = "DELETE FROM slabs WHERE id = ?",
    [GET_SLAB_ROW] = "SELECT bytes FROM slab_rows WHERE place = ?",
    [PUT_SLAB_ROW] = "INSERT INTO slab_rows VALUES (?, ?)",
    [DELETE_SLAB_ROWS] = "DELETE FROM slab_rows WHERE place >= ? AND place < ?",
};

/* Even a query writes: to the log's shared memory, which a network file system may not have either. */
static const char *remedy(int code) {
    bool is_place = code == SQLITE_CANTOPEN || code == SQLITE_READONLY || code == SQLITE_PERM || code == SQLITE_IOERR;
    return is_place ? "; choose a writable place on a local disk with --data-dir or WINNOW_DATA_DIR" : "";
}

void db_note(Store *store, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || store->failure.kind) return;
    /* The second is what SQLite gives up with when another process never finishes opening the log. */
    if (code == SQLITE_BUSY || code == SQLITE_PROTOCOL) {
        error_format(&store->failure, ERROR_LIMIT,
                     "another winnow keeps the index %.*s locked; if it is suspended, resume it or end it",
                     STR_ARG(store->path));
        return;
    }
    store->is_full = write_log_met_full_disk(store->db, code);
    if (store->is_full) {
        error_format(&store->failure, ERROR_SYSTEM,
                     "cannot write the index %.*s: the disk is full; free some space, or choose another place with "
                     "--data-dir or WINNOW_DATA_DIR",
                     STR_ARG(store->path));
        return;
    }
    /* SQLITE_ERROR here means that a table or column is missing. */
    bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR ||
                   code == SQLITE_CONSTRAINT || sqlite3_extended_errcode(store->db) == SQLITE_IOERR_SHORT_READ;
    const char *cause = sqlite3_errmsg(store->db);
    error_format(&store->failure, damaged ? ERROR_DAMAGED : ERROR_SYSTEM, "cannot use the index %.*s: %s%s",
                 STR_ARG(store->path), cause, remedy(code));
}

void db_finish(Store *store) {
    sqlite3_reset(store->current);
    store->current = NULL;
}

void db_execute(Store *store, const char *sql) {
    db_finish(store);
    if (!store->failure.kind) db_note(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

void db_start(Store *store, Statement statement) {
    db_finish(store);
    sqlite3_stmt **prepared = &store->statements[statement];
    if (!*prepared && !store->failure.kind)
        db_note(store, sqlite3_prepare_v2(store->db, SQL[statement], -1, prepared, NULL));
    store->current = store->failure.kind ? NULL : *prepared;
    store->position = 0;
}

void db_bind_int(Store *store, int64_t value) {
    if (store->current) db_note(store, sqlite3_bind_int64(store->current, ++store->position, value));
}

void db_bind_bytes(Store *store, Str bytes) {
    if (store->current)
        db_note(store, sqlite3_bind_blob64(store->current, ++store->position, bytes.data ? bytes.data : "", bytes.len,
                                           SQLITE_STATIC));
}

bool db_step(Store *store) {
    if (!store->current || store->failure.kind) return false;
    int code = sqlite3_step(store->current);
    db_note(store, code);
    store->position = 0;
    return code == SQLITE_ROW;
}

int64_t db_next_int(Store *store) { return sqlite3_column_int64(store->current, store->position++); }

Str db_next_bytes(Store *store) {
    const char *data = sqlite3_column_blob(store->current, store->position);
    size_t len = (size_t)sqlite3_column_bytes(store->current, store->position++);
    return data ? (Str){data, len} : S("");
}

void db_share_failure_of_base(Store *store) {
    if (store->failure.kind || !store->base->failure.kind) return;
    /* Whatever went wrong there, the cure is to start again. */
    store->failure = store->base->failure;
    store->failure.kind = ERROR_DAMAGED;
}
