/* The part of store.h that opens, locks, copies and closes an index. store_rows.c reads and writes what is in it. */
#include "code/index/store.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/text/path.h"
#include "code/index/checked_pages.h"
#include "code/index/store_sql.h"
#include "code/index/write_log.h"
#include "os/clock.h"
#include "os/lock.h"

/* Raise FORMAT_VERSION when the tables or the blocks change, and add a row to UPGRADES. */
#define FORMAT_VERSION 2
#define APPLICATION_ID 1464749655 /* "WNNW" */
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

enum { LOG_BYTES_KEPT = 1 << 20, VERSION_BELIEVABLE_MAX = 127 };
/* Shorter waits are met by whoever opens an index. */
enum { TRIES_BEFORE_HURRYING = 4 };
/* A writer whose files have not changed for STALL_MS is taken to be suspended. */
enum { WRITER_WAIT_MS = 5 * 60 * 1000, STALL_MS = 3000, RETRY_MS = 5 };

/* Each format has the tables of the one before it. Row N makes format N + 1 of format N, where 0 is an empty file. */
static const char *const UPGRADES[FORMAT_VERSION] = {
    "CREATE TABLE state (only INTEGER PRIMARY KEY, root BLOB, generation INT, extractor INT, indexed_ns INT,"
    "                    next_id INT, replaced INT, watches BLOB);"
    "CREATE TABLE files (path BLOB PRIMARY KEY, id INT, skip INT, flags INT, stamp INT, hash INT, format BLOB,"
    "                    sizes BLOB, terms INT, edges INT) WITHOUT ROWID;"
    "CREATE TABLE outlines (hash INT UNIQUE, bytes BLOB);"
    "CREATE TABLE segments (id INTEGER PRIMARY KEY, bytes INT, first_file INT, last_file INT, files INT);"
    "CREATE TABLE blocks (place INTEGER PRIMARY KEY, bytes BLOB);"
    "PRAGMA application_id = " TEXT(APPLICATION_ID),

    "CREATE TABLE slabs (id INTEGER PRIMARY KEY, columns BLOB);"
    "CREATE TABLE slab_rows (place INTEGER PRIMARY KEY, bytes BLOB)",
};

static void upgrade(Store *store, int64_t version) {
    for (; version < FORMAT_VERSION; version++) db_execute(store, UPGRADES[version]);
    db_execute(store, "PRAGMA user_version = " TEXT(FORMAT_VERSION));
}

void store_report_damage(Store *store, const char *what) {
    if (!store->failure.kind)
        error_format(&store->failure, ERROR_DAMAGED, "the index %.*s has a damaged %s", STR_ARG(store->path), what);
}

bool store_check(const Store *store, Error *err) {
    if (store->failure.kind) *err = store->failure;
    return !store->failure.kind;
}

static int64_t stored_version(Store *store) {
    db_start(store, GET_VERSION);
    int64_t version = db_step(store) ? db_next_int(store) : 0;
    db_finish(store);
    return version;
}

/* For a file that is about to be written from nothing. */
static void shape_pages(Store *store) {
    int reserve = CHECKED_PAGES_RESERVE;
    sqlite3_exec(store->db, "PRAGMA page_size = 8192", NULL, NULL, NULL);
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_RESERVE_BYTES, &reserve);
}

static atomic_bool is_past_waiting;

void store_stop_waiting(void) { atomic_store(&is_past_waiting, true); }

/* SQLite's busy handler: sleeps, and says whether to try again. */
static int wait_for_writer(void *context, int tries) {
    Store *store = context;
    Arena scratch = {0};
    int64_t now_ns = clock_steady_ns();
    FsInfo log = fs_info(str_format(&scratch, "%s-wal", store->path.data));
    int64_t written_ns = MAX(log.modified_ns, fs_info(store->path).modified_ns);
    if (tries == TRIES_BEFORE_HURRYING) fs_remove(str_format(&scratch, "%s" STORE_UNHURRIED_ENDING, store->path.data));
    arena_free(&scratch);
    if (atomic_load(&is_past_waiting)) return false;
    if (!tries) store->wait_began_ns = now_ns;
    if (!tries || written_ns != store->written_ns) store->last_progress_ns = now_ns;
    store->written_ns = written_ns;
    if (now_ns - store->last_progress_ns > STALL_MS * NS_PER_MS) return false;
    clock_sleep_ms(RETRY_MS);
    return now_ns - store->wait_began_ns < WRITER_WAIT_MS * NS_PER_MS;
}

/* Changing the journal mode does not wait for other connections, so two first queries at once must take turns. */
static void enable_wal(Store *store) {
    int code = SQLITE_BUSY;
    int64_t deadline_ns = clock_steady_ns() + STALL_MS * NS_PER_MS;
    for (int try = 0; code == SQLITE_BUSY && clock_steady_ns() < deadline_ns; try++) {
        if (try) sqlite3_sleep(RETRY_MS);
        code = sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    }
    db_note(store, code);
}

/* Refuses a later format. */
static int64_t check_version(Store *store) {
    int64_t version = stored_version(store);
    if (version < 0 || version > VERSION_BELIEVABLE_MAX) {
        store_report_damage(store, "version number");
    } else if (version > FORMAT_VERSION) {
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        error_format(
            &store->failure, ERROR_INPUT,
            "the index %.*s has format %lld, and this winnow reads up to %d: upgrade winnow, or use another --data-dir",
            STR_ARG(store->path), (long long)version, FORMAT_VERSION);
    }
    return version;
}

static bool prepare_schema(Store *store, Error *err) {
    int64_t version = check_version(store);
    db_execute(store, "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 4000000");
    if (version == FORMAT_VERSION || store->failure.kind) return store_check(store, err);
    shape_pages(store);
    enable_wal(store);
    store_begin(store, STORE_WRITE);
    /* Another process may have done it meanwhile. */
    version = check_version(store);
    if (!store->failure.kind) upgrade(store, version);
    return store_end(store, err);
}

static void remove_files(Arena *arena, Str path) {
    static const char *const ENDINGS[] = {"-wal", "-shm", STORE_COMMITS_ENDING, ""};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) fs_remove(str_format(arena, "%.*s%s", STR_ARG(path), ENDINGS[i]));
}

void store_delete(Arena *arena, Str path) {
    FolderLock lock;
    lock_folder(path_parent(path), &lock);
    remove_files(arena, path);
    lock_release(lock);
}

/* A server may still have the old files open, and their log and locks would be taken for the new file's. */
static void start_afresh(Arena *arena, Str path, bool even_if_filled) {
    FolderLock lock;
    lock_folder(path_parent(path), &lock);
    bool is_left_over = fs_info(str_format(arena, "%s-shm", path.data)).kind != FS_MISSING && !fs_info(path).size;
    if (is_left_over || even_if_filled) remove_files(arena, path);
    /* SQLite would make it readable by everyone. Only a new one is opened, because closing a file that this process has
     * open elsewhere would drop that connection's locks. */
    File file;
    if (file_open_log(path, LOG_NEW, &file)) file_close(file);
    lock_release(lock);
}

static Store *open_connection(Str path, PageCheck check) {
    Store *store = memory_zeroed(1, sizeof *store);
    store->path = str_copy(&store->arena, path);
    if (!fs_info(path).size) start_afresh(&store->arena, store->path, false);
    db_note(store, sqlite3_open_v2(store->path.data, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                   checked_pages_name(FORMAT_VERSION, check)));
    sqlite3_busy_handler(store->db, wait_for_writer, store);
    return store;
}

bool store_open(Str path, Store **out, Error *err) {
    *out = open_connection(path, PAGES_CHECKED);
    if (prepare_schema(*out, err)) return true;
    store_close(*out);
    *out = NULL;
    return false;
}

/* SQLite reads a file that has no log only if it may make one, or is told that the file cannot change. */
static Store *open_unlocked(Str path) {
    Store *store = memory_zeroed(1, sizeof *store);
    store->path = str_copy(&store->arena, path);
    store->is_unlocked = true;
    store->opened_as = fs_info(path);
    Buf uri = {0};
    buf_add_c(&uri, "file:");
    for (size_t i = 0; i < path.len; i++) buf_format(&uri, "%%%02x", (uint8_t)path.data[i]);
    buf_add_c(&uri, "?immutable=1");
    db_note(store, sqlite3_open_v2(buf_finish(&uri, &store->arena).data, &store->db,
                                   SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                                   checked_pages_name(FORMAT_VERSION, PAGES_CHECKED)));
    /* Looked at after the file, so that a log that is being folded into it is seen here or as a change of the file. */
    if (fs_info(str_format(&store->arena, "%s-wal", store->path.data)).size) store_report_damage(store, "log");
    if (!check_version(store)) store_report_damage(store, "version number");
    return store;
}

bool store_open_to_read(Str path, Store **out, Error *err) {
    if (store_open(path, out, err)) return true;
    if (err->kind != ERROR_SYSTEM) return false;
    *out = open_unlocked(path);
    if (store_check(*out, err)) return true;
    store_close(*out);
    *out = NULL;
    return false;
}

bool store_is_held(Str path) {
    Store *store = open_connection(path, PAGES_CHECKED);
    sqlite3_busy_handler(store->db, NULL, NULL);
    db_execute(store, "BEGIN IMMEDIATE; ROLLBACK");
    bool is_held = store->failure.kind == ERROR_LIMIT;
    store->leaves_log = true;
    store_close(store);
    return is_held;
}

Str store_path(const Store *store) { return store->is_in_memory ? S("") : store->path; }

void store_close(Store *store) {
    if (!store) return;
    store_close(store->base);
    for (size_t i = 0; i < STATEMENTS; i++) sqlite3_finalize(store->statements[i]);
    /* Folding the log into the file takes three syncs, which would double the cost of an edit. */
    uint64_t logged = fs_info(str_format(&store->arena, "%s-wal", store->path.data)).size;
    bool is_worth_keeping = logged < LOG_BYTES_KEPT && !store->must_fold;
    bool keeps_log = store->db && logged && (is_worth_keeping || store->leaves_log);
    if (keeps_log) sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (store->db) sqlite3_busy_handler(store->db, NULL, NULL);
    if (store->is_full) write_log_drop_unfinished(store->db);
    /* A log that cannot be folded in would keep the disk full, beside the half of it that was. */
    bool may_fold = store->db && logged && !keeps_log && !store->failure.kind;
    bool does_not_fit = may_fold && write_log_met_full_disk(store->db, sqlite3_wal_checkpoint(store->db, "main"));
    sqlite3_close(store->db);
    if (does_not_fit) store_delete(&store->arena, store->path);
    arena_free(&store->arena);
    free(store);
}

void store_reset(Str path) {
    Store *store = open_connection(path, PAGES_UNCHECKED);
    /* Reading first keeps a WAL database in that mode; it may well fail. */
    sqlite3_exec(store->db, "SELECT 1 FROM sqlite_schema", NULL, NULL, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
    shape_pages(store);
    db_execute(store, "VACUUM");
    store->must_fold = true;
    bool emptied = !store->failure.kind;
    store_close(store);
    Arena scratch = {0};
    if (!emptied) start_afresh(&scratch, str_copy(&scratch, path), true);
    arena_free(&scratch);
}

static void check_unwritten(Store *store) {
    FsInfo now = fs_info(store->path);
    if (now.changed_ns != store->opened_as.changed_ns || now.size != store->opened_as.size)
        store_report_damage(store, "page, as it was written while it was being read");
}

void store_begin(Store *store, StoreMode mode) {
    if (store->base) {
        store_begin(store->base, STORE_READ);
        if (!store_is_at(store->base, &store->base_state)) store_report_damage(store, "base, as that has moved on");
        db_share_failure_of_base(store);
    }
    if (store->is_unlocked) check_unwritten(store);
    db_execute(store, mode == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
    /* A server's store stays open while winnow is upgraded. */
    check_version(store);
}

bool store_end(Store *store, Error *err) {
    if (store->base && !store_end(store->base, err)) db_share_failure_of_base(store);
    if (store->is_unlocked) check_unwritten(store);
    db_execute(store, "COMMIT");
    if (store->failure.kind) sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return store_check(store, err);
}

void store_clear(Store *store) {
    store_close(store->base);
    store->base = NULL;
    store->base_segment = 0;
    store->must_fold = true;
    db_execute(store, "DELETE FROM files; DELETE FROM outlines; DELETE FROM segments; DELETE FROM blocks");
    db_execute(store, "DELETE FROM slabs; DELETE FROM slab_rows");
}

static void copy_rows(Store *store, Statement put, Store *from, Statement get) {
    db_start(from, get);
    while (!store->failure.kind && db_step(from)) {
        db_start(store, put);
        for (int i = 0; store->current && i < sqlite3_column_count(from->current); i++)
            db_note(store, sqlite3_bind_value(store->current, i + 1, sqlite3_column_value(from->current, i)));
        db_step(store);
    }
}

void store_copy(Store *store, Store *from) {
    copy_rows(store, PUT_FILE, from, GET_FILES);
    copy_rows(store, PUT_OUTLINE, from, GET_OUTLINES);
    copy_rows(store, PUT_SEGMENT, from, GET_SEGMENTS);
    copy_rows(store, PUT_BLOCK, from, GET_BLOCKS);
}

/* Takes the small tables of `base`, and keeps it open for the large ones. False when it cannot be read. */
static bool rest_on(Store *store, Store *base) {
    Error ignored;
    store_begin(base, STORE_READ);
    store_begin(store, STORE_WRITE);
    store->base_state = store_state(base, &store->arena);
    store->base_segment = store_new_segment(base) - 1;
    store_put_state(store, &store->base_state);
    copy_rows(store, PUT_FILE, base, GET_FILES);
    copy_rows(store, PUT_SEGMENT, base, GET_SEGMENTS);
    store->base = base;
    return store_end(store, &ignored);
}

static Store *open_empty_memory(void) {
    Store *store = memory_zeroed(1, sizeof *store);
    store->path = S("in memory");
    store->is_in_memory = true;
    db_note(store, sqlite3_open_v2(":memory:", &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    db_execute(store, "PRAGMA temp_store = MEMORY");
    upgrade(store, 0);
    return store;
}

bool store_open_in_memory(Str base, Store **out, Error *err) {
    Store *stored;
    *out = open_empty_memory();
    if (fs_info(base).size && store_open_to_read(base, &stored, err) && !rest_on(*out, stored)) {
        store_close(*out);
        *out = open_empty_memory();
    }
    if (store_check(*out, err)) return true;
    store_close(*out);
    *out = NULL;
    return false;
}
