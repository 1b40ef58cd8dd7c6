#include "ops/code/warm_up.h"

#include <stdlib.h>

#include "code/corpus/corpora.h"
#include "code/corpus/kinds/shelf.h"
#include "code/tree/root.h"
#include "ops/code/read_ahead.h"
#include "ops/roots.h"
#include "os/clock.h"
#include "os/env.h"
#include "os/heap.h"
#include "os/lock.h"
#include "os/thread.h"

enum { LOOK_AGAIN_MS = 20, TRY_AGAIN_MS = 100, PAUSE_MS = 2 };

struct WarmUp {
    Str data_dir;
    StrList addresses;
    Thread *thread;
    atomic_bool is_stopped;
};

/* The indexing of one project. */
typedef struct {
    WarmUp *warm_up;
    Str marker_path; /* see STORE_UNHURRIED_ENDING */
    File marker;
    bool is_waited_for;
    int64_t next_look_ns;
} Indexing;

static void report(void *context, const char *stage, size_t done, size_t total) {
    (void)context;
    shelf_report_ahead(stage, done, total);
}

static Demand demand(void *context) {
    Indexing *indexing = context;
    if (atomic_load(&indexing->warm_up->is_stopped)) return DEMAND_ABANDONED;
    if (!indexing->is_waited_for && clock_steady_ns() >= indexing->next_look_ns) {
        indexing->next_look_ns = clock_steady_ns() + LOOK_AGAIN_MS * NS_PER_MS;
        indexing->is_waited_for = shelf_is_waited_for() || !file_info(indexing->marker).links;
    }
    return indexing->is_waited_for ? DEMAND_USUAL : DEMAND_LOW;
}

/* Waits until nobody else is writing the index, without hurrying them. FILE_NONE if it is stopped, or cannot write. */
static File claim(const Indexing *indexing, const CorpusPlace *place, Str index) {
    for (; !atomic_load(&indexing->warm_up->is_stopped); clock_sleep_ms(TRY_AGAIN_MS)) {
        File marker;
        if (shelf_state(place->data_dir, place->root) == SHELF_IS_OCCUPIED) continue;
        if (!file_open_log(indexing->marker_path, LOG_EXISTING_OR_NEW, &marker)) break;
        bool is_free = lock_file_if_free(marker) && !(fs_info(index).size && store_is_held(index));
        if (is_free) return marker;
        file_close(marker);
    }
    return FILE_NONE;
}

static bool ask_nothing(const Corpora *corpora, void *context, Error *err) {
    (void)corpora;
    (void)context;
    (void)err;
    return true;
}

typedef struct {
    ReadAhead state;
    bool has_more;
} Reading;

static bool read_some(const Corpora *corpora, void *context, Error *err) {
    (void)err;
    Reading *reading = context;
    corpus_commits(corpora->items[0]);
    reading->has_more = read_ahead_some(&reading->state, corpora->items[0]);
    return true;
}

static bool open_place(CorpusPlace place, CorporaQuery *query, void *context) {
    Arena arena = {0};
    Error ignored;
    bool ok = corpora_query(&arena, &(CorpusPlaces){&place, 1, 1}, query, context, &ignored);
    arena_free(&arena);
    return ok;
}

/* This also has the folders that a first listing found watched. The pauses are for questions to take their turns. */
static void read_ahead(const WarmUp *warm_up, CorpusPlace place) {
    Reading reading = {.has_more = true};
    while (reading.has_more && !atomic_load(&warm_up->is_stopped)) {
        ShelfState state = shelf_state(place.data_dir, place.root);
        if (state == SHELF_LACKS) return;
        if (state == SHELF_HAS && !open_place(place, read_some, &reading)) return;
        /* Without watches, each step checks every file. */
        if (!shelf_watches()) return;
        clock_sleep_ms(state == SHELF_HAS ? PAUSE_MS : TRY_AGAIN_MS);
    }
}

static bool index_ahead(Arena *arena, WarmUp *warm_up, CorpusPlace place) {
    IndexPlace index;
    Error ignored;
    if (!roots_record(&(Request){.arena = arena, .data_dir = place.data_dir}, place.root, &ignored)) return false;
    if (!registry_prepare(arena, place.data_dir, place.root, &index, &ignored) || index.in_memory) return false;
    Indexing indexing = {warm_up, .marker_path = str_format(arena, "%s" STORE_UNHURRIED_ENDING, index.path.data)};
    indexing.marker = claim(&indexing, &place, index.path);
    if (indexing.marker == FILE_NONE) return false;
    place.progress = &(Progress){report, &indexing, demand};
    place.is_indexed_ahead = true;
    bool ok = open_place(place, ask_nothing, NULL);
    fs_remove(indexing.marker_path);
    file_close(indexing.marker);
    return ok;
}

static void warm_one(Arena *arena, WarmUp *warm_up, Str address) {
    CorpusPlace place = {.data_dir = warm_up->data_dir, .prefix = S("")};
    Error ignored;
    if (corpora_has_scheme(address) || !corpora_locate(arena, address, &place, &ignored)) return;
    bool was_indexed = fs_info(registry_path(arena, place.data_dir, place.root)).kind == FS_FILE;
    if (!was_indexed && !root_is_project(arena, place.root)) return;
    if (index_ahead(arena, warm_up, place)) read_ahead(warm_up, place);
}

static void warm_all(void *context) {
    WarmUp *warm_up = context;
    const StrList *addresses = &warm_up->addresses;
    int64_t started_ns = clock_steady_ns();
    Arena arena = {0};
    if (!addresses->count) warm_one(&arena, warm_up, S(""));
    for (size_t i = 0; i < MIN(addresses->count, SHELF_ROOM); i++) warm_one(&arena, warm_up, addresses->items[i]);
    arena_free(&arena);
    heap_give_back(started_ns);
}

WarmUp *warm_up_start(Str data_dir, const StrList *addresses) {
    if (env_get(ENV_WINNOW_NO_WARM_UP).len) return NULL;
    WarmUp *warm_up = memory_zeroed(1, sizeof *warm_up);
    warm_up->data_dir = data_dir;
    warm_up->addresses = *addresses;
    warm_up->thread = thread_start(warm_all, warm_up);
    return warm_up;
}

void warm_up_stop(WarmUp *warm_up) {
    if (!warm_up) return;
    atomic_store(&warm_up->is_stopped, true);

    thread_join(warm_up->thread);
    free(warm_up);
}
