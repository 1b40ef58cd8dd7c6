#include "code/index/store.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/text/path.h"
#include "code/index/checked_pages.h"
#include "code/index/write_log.h"
#include "os/clock.h"
#include "os/lock.h"
#include "terms/terms.h"

/* Raise FORMAT_VERSION when the tables or the blocks change, and migrate or rebuild the older ones in `prepare_schema`.
 */
#define FORMAT_VERSION 1
#define APPLICATION_ID 1464749655 /* "WNNW" */
/* The column `flags` holds a file's version above its flags. */
#define VERSION_SHIFT 32
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

enum { LOG_BYTES_KEPT = 1 << 20, VERSION_BELIEVABLE_MAX = 127 };
/* Shorter waits are met by whoever opens an index. */
enum { TRIES_BEFORE_HURRYING = 4 };
/* A writer whose files have not changed for STALL_MS is taken to be suspended. */
enum { WRITER_WAIT_MS = 5 * 60 * 1000, STALL_MS = 3000, RETRY_MS = 5, SEGMENT_ID_MAX = 1 << (62 - TERM_BITS) };

static const char SCHEMA[] =
    "CREATE TABLE state (only INTEGER PRIMARY KEY, root BLOB, generation INT, extractor INT, indexed_ns INT,"
    "                    next_id INT, replaced INT, watches BLOB);"
    "CREATE TABLE files (path BLOB PRIMARY KEY, id INT, skip INT, flags INT, stamp INT, hash INT, format BLOB,"
    "                    sizes BLOB, terms INT, edges INT) WITHOUT ROWID;"
    "CREATE TABLE outlines (hash INT UNIQUE, bytes BLOB);"
    "CREATE TABLE segments (id INTEGER PRIMARY KEY, bytes INT, first_file INT, last_file INT, files INT);"
    "CREATE TABLE blocks (place INTEGER PRIMARY KEY, bytes BLOB);"
    "PRAGMA application_id = " TEXT(APPLICATION_ID) "; PRAGMA user_version = " TEXT(FORMAT_VERSION);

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
    STATEMENTS,
} Statement;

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
};

struct Store {
    Arena arena;
    Str path;
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENTS];
    sqlite3_stmt *current;
    int position;   /* of the last parameter bound, or of the next column to read */
    bool must_fold; /* it has been written afresh, so its file alone should hold it */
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

/* Even a query writes: to the log's shared memory, which a network file system may not have either. */
static const char *remedy(int code) {
    bool is_place = code == SQLITE_CANTOPEN || code == SQLITE_READONLY || code == SQLITE_PERM || code == SQLITE_IOERR;
    return is_place ? "; choose a writable place on a local disk with --data-dir or WINNOW_DATA_DIR" : "";
}

static void note(Store *store, int code) {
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

void store_report_damage(Store *store, const char *what) {
    if (!store->failure.kind)
        error_format(&store->failure, ERROR_DAMAGED, "the index %.*s has a damaged %s", STR_ARG(store->path), what);
}

bool store_check(const Store *store, Error *err) {
    if (store->failure.kind) *err = store->failure;
    return !store->failure.kind;
}

static void finish_statement(Store *store) {
    sqlite3_reset(store->current);
    store->current = NULL;
}

static void execute(Store *store, const char *sql) {
    finish_statement(store);
    if (!store->failure.kind) note(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
}

/* A statement is used as: start, bind each parameter, then step and read each column in order. */
static void start(Store *store, Statement statement) {
    finish_statement(store);
    sqlite3_stmt **prepared = &store->statements[statement];
    if (!*prepared && !store->failure.kind)
        note(store, sqlite3_prepare_v2(store->db, SQL[statement], -1, prepared, NULL));
    store->current = store->failure.kind ? NULL : *prepared;
    store->position = 0;
}

static void bind_int(Store *store, int64_t value) {
    if (store->current) note(store, sqlite3_bind_int64(store->current, ++store->position, value));
}

static void bind_bytes(Store *store, Str bytes) {
    if (store->current)
        note(store, sqlite3_bind_blob64(store->current, ++store->position, bytes.data ? bytes.data : "", bytes.len,
                                        SQLITE_STATIC));
}

static bool step(Store *store) {
    if (!store->current || store->failure.kind) return false;
    int code = sqlite3_step(store->current);
    note(store, code);
    store->position = 0;
    return code == SQLITE_ROW;
}

static int64_t next_int(Store *store) { return sqlite3_column_int64(store->current, store->position++); }

static Str next_bytes(Store *store) {
    const char *data = sqlite3_column_blob(store->current, store->position);
    size_t len = (size_t)sqlite3_column_bytes(store->current, store->position++);
    return data ? (Str){data, len} : S("");
}

static int64_t stored_version(Store *store) {
    start(store, GET_VERSION);
    int64_t version = step(store) ? next_int(store) : 0;
    finish_statement(store);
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
    note(store, code);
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
    execute(store, "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 4000000");
    if (version == FORMAT_VERSION || store->failure.kind) return store_check(store, err);
    shape_pages(store);
    enable_wal(store);
    store_begin(store, STORE_WRITE);
    if (stored_version(store) != FORMAT_VERSION) execute(store, SCHEMA);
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
    note(store, sqlite3_open_v2(store->path.data, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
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
    note(store, sqlite3_open_v2(buf_finish(&uri, &store->arena).data, &store->db,
                                SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                                checked_pages_name(FORMAT_VERSION, PAGES_CHECKED)));
    /* Looked at after the file, so that a log that is being folded into it is seen here or as a change of the file. */
    if (fs_info(str_format(&store->arena, "%s-wal", store->path.data)).size) store_report_damage(store, "log");
    if (check_version(store) != FORMAT_VERSION) store_report_damage(store, "version number");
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
    execute(store, "BEGIN IMMEDIATE; ROLLBACK");
    bool is_held = store->failure.kind == ERROR_LIMIT;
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
    bool keeps_log = store->db && logged && logged < LOG_BYTES_KEPT && !store->must_fold;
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
    execute(store, "VACUUM");
    store->must_fold = true;
    bool emptied = !store->failure.kind;
    store_close(store);
    Arena scratch = {0};
    if (!emptied) start_afresh(&scratch, str_copy(&scratch, path), true);
    arena_free(&scratch);
}

static void share_failure_of_base(Store *store) {
    if (store->failure.kind || !store->base->failure.kind) return;
    /* Whatever went wrong there, the cure is to start again. */
    store->failure = store->base->failure;
    store->failure.kind = ERROR_DAMAGED;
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
        share_failure_of_base(store);
    }
    if (store->is_unlocked) check_unwritten(store);
    execute(store, mode == STORE_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
    /* A server's store stays open while winnow is upgraded. */
    check_version(store);
}

bool store_end(Store *store, Error *err) {
    if (store->base && !store_end(store->base, err)) share_failure_of_base(store);
    if (store->is_unlocked) check_unwritten(store);
    execute(store, "COMMIT");
    if (store->failure.kind) sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return store_check(store, err);
}

StoreState store_state(Store *store, Arena *arena) {
    StoreState state = {.next_id = 1};
    start(store, GET_STATE);
    if (!step(store)) return state;
    state.root = str_copy(arena, next_bytes(store));
    state.generation = next_int(store);
    state.extractor = next_int(store);
    state.indexed_ns = next_int(store);
    state.next_id = next_int(store);
    state.replaced = next_int(store);
    state.watches = str_copy(arena, next_bytes(store));
    return state;
}

/* The time too, since a rebuilt index counts its generations afresh. */
bool store_is_at(Store *store, const StoreState *state) {
    start(store, GET_MOMENT);
    if (!step(store)) return state->next_id && !state->generation;
    return next_int(store) == state->generation && next_int(store) == state->indexed_ns;
}

void store_put_state(Store *store, const StoreState *state) {
    start(store, PUT_STATE);
    bind_bytes(store, state->root);
    bind_int(store, state->generation);
    bind_int(store, state->extractor);
    bind_int(store, state->indexed_ns);
    bind_int(store, state->next_id);
    bind_int(store, state->replaced);
    bind_bytes(store, state->watches);
    step(store);
}

void store_clear(Store *store) {
    store_close(store->base);
    store->base = NULL;
    store->base_segment = 0;
    store->must_fold = true;
    execute(store, "DELETE FROM files; DELETE FROM outlines; DELETE FROM segments; DELETE FROM blocks");
}

static void copy_rows(Store *store, Statement put, Store *from, Statement get) {
    start(from, get);
    while (!store->failure.kind && step(from)) {
        start(store, put);
        for (int i = 0; store->current && i < sqlite3_column_count(from->current); i++)
            note(store, sqlite3_bind_value(store->current, i + 1, sqlite3_column_value(from->current, i)));
        step(store);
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
    note(store, sqlite3_open_v2(":memory:", &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    execute(store, "PRAGMA temp_store = MEMORY");
    execute(store, SCHEMA);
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

uint64_t store_file_hash(Store *store, Str path) {
    start(store, GET_FILE_HASH);
    bind_bytes(store, path);
    return step(store) ? (uint64_t)next_int(store) : 0;
}

FileRows store_files(Store *store, Arena *arena) {
    FileRows files = {0};
    start(store, GET_FILES);
    while (step(store)) {
        FileRow file = {.path = str_copy(arena, next_bytes(store))};
        file.id = (uint32_t)next_int(store);
        file.skip = (SkipReason)((uint64_t)next_int(store) % SKIP_REASONS);
        uint64_t marks = (uint64_t)next_int(store);
        file.flags = (unsigned)(marks & UINT32_MAX);
        file.version = (uint32_t)(marks >> VERSION_SHIFT);
        file.stamp = (Stamp)next_int(store);
        file.hash = (uint64_t)next_int(store);
        file.format = str_copy(arena, next_bytes(store));
        file.sizes = str_copy(arena, next_bytes(store));
        file.terms = (uint32_t)next_int(store);
        file.edges = (uint32_t)next_int(store);
        vec_push(arena, &files, file);
    }
    return files;
}

void store_put_file(Store *store, const FileRow *file) {
    start(store, PUT_FILE);
    bind_bytes(store, file->path);
    bind_int(store, file->id);
    bind_int(store, file->skip);
    bind_int(store, (int64_t)((uint64_t)file->version << VERSION_SHIFT | file->flags));
    bind_int(store, (int64_t)file->stamp);
    bind_int(store, (int64_t)file->hash);
    bind_bytes(store, file->format);
    bind_bytes(store, file->sizes);
    bind_int(store, file->terms);
    bind_int(store, file->edges);
    step(store);
}

void store_delete_file(Store *store, Str path) {
    start(store, DELETE_FILE);
    bind_bytes(store, path);
    step(store);
}

Str store_outline(Store *store, Arena *arena, uint64_t hash) {
    start(store, GET_OUTLINE);
    bind_int(store, (int64_t)hash);
    if (step(store)) return str_copy(arena, next_bytes(store));
    if (!store->base) return S("");
    Str bytes = store_outline(store->base, arena, hash);
    share_failure_of_base(store);
    return bytes;
}

void store_put_outline(Store *store, uint64_t hash, Str bytes) {
    start(store, PUT_OUTLINE);
    bind_int(store, (int64_t)hash);
    bind_bytes(store, bytes);
    step(store);
}

void store_delete_unused_outlines(Store *store) {
    execute(store, "DELETE FROM outlines WHERE hash NOT IN (SELECT hash FROM files)");
}

Segments store_segments(Store *store, Arena *arena) {
    Segments segments = {0};
    start(store, GET_SEGMENTS);
    while (step(store)) {
        Segment segment = {.id = (uint32_t)next_int(store)};
        segment.bytes = (uint64_t)next_int(store);
        segment.first_file = (uint32_t)next_int(store);
        segment.last_file = (uint32_t)next_int(store);
        segment.files = (uint32_t)next_int(store);
        vec_push(arena, &segments, segment);
    }
    return segments;
}

void store_put_segment(Store *store, const Segment *segment) {
    start(store, PUT_SEGMENT);
    bind_int(store, segment->id);
    bind_int(store, (int64_t)segment->bytes);
    bind_int(store, segment->first_file);
    bind_int(store, segment->last_file);
    bind_int(store, segment->files);
    step(store);
}

uint32_t store_new_segment(Store *store) {
    start(store, GET_LAST_SEGMENT);
    int64_t last = step(store) ? next_int(store) : 0;
    if (last < 0 || last >= SEGMENT_ID_MAX) store_report_damage(store, "list of segments");
    return MAX((uint32_t)last, store->base_segment) + 1;
}

/* A segment and a key in one number, so that finding a block descends one tree. */
static int64_t place_of(uint32_t segment, uint64_t key) { return (int64_t)(((uint64_t)segment << TERM_BITS) + key); }

void store_delete_segment(Store *store, uint32_t segment) {
    start(store, DELETE_BLOCKS);
    bind_int(store, place_of(segment, 0));
    bind_int(store, place_of(segment + 1, 0));
    step(store);
    start(store, DELETE_SEGMENT);
    bind_int(store, segment);
    step(store);
}

void store_put_block(Store *store, uint32_t segment, uint64_t last_key, Str bytes) {
    start(store, PUT_BLOCK);
    bind_int(store, place_of(segment, last_key));
    bind_bytes(store, bytes);
    step(store);
}

Str store_block(Store *store, uint32_t segment, uint64_t *key) {
    if (store->base && segment <= store->base_segment) {
        Str bytes = store_block(store->base, segment, key);
        share_failure_of_base(store);
        return bytes;
    }
    start(store, GET_BLOCK);
    bind_int(store, place_of(segment, *key));
    bind_int(store, place_of(segment + 1, 0));
    if (!step(store)) return S("");
    *key = (uint64_t)next_int(store) & TERM_MASK;
    return next_bytes(store);
}
