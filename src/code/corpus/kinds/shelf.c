#include "code/corpus/kinds/shelf.h"

#include "os/clock.h"
#include "os/env.h"
#include "os/thread.h"

/* Opening an index afresh takes up to about as long as SLOW_MS. */
enum { SLOW_MS = 200, WAIT_MS_MAX = 2000, LOOK_AGAIN_MS = 50 };

/* A place on the shelf. Only the holder of the turn touches `checkout` and `advert`. */
struct ShelfTurn {
    Arena arena;
    Str data_dir;
    Str root; /* empty when the place is free */
    Str board;
    IndexedCorpus *checkout;
    Advert advert;
    bool is_taken;
    bool is_refreshing;
    int64_t taken_ns; /* or when the query began, once it has */
};

typedef struct {
    const ShelfTurn *turn; /* or NULL */
    bool is_waited_for;
    const char *stage;
    size_t done;
    size_t total;
} WorkAhead;

static struct {
    bool is_open;
    bool watches;
    const Listener *listener;

    Mutex lock; /* for all below */
    Condition turn_ended;
    ShelfTurn places[SHELF_ROOM];
    WorkAhead ahead;
} shelf;

void shelf_open(const Listener *listener) {
    shelf.is_open = true;
    shelf.watches = !env_get(ENV_WINNOW_NO_WATCH).len;
    shelf.listener = shelf.watches ? listener : NULL;
}

static void release(ShelfTurn *place) {
    advert_take_down(&place->advert, place->board);
    indexed_close(place->checkout);
    arena_free(&place->arena);
    *place = (ShelfTurn){0};
}

void shelf_close(void) {
    for (size_t i = 0; i < SHELF_ROOM; i++) release(&shelf.places[i]);
    shelf.is_open = false;
}

bool shelf_watches(void) { return shelf.watches; }

Str shelf_board(Arena *arena, Str data_dir, Str root) {
    return str_format(arena, "%s-server", registry_path(arena, data_dir, root).data);
}

static ShelfTurn *find(Str data_dir, Str root) {
    for (size_t i = 0; i < SHELF_ROOM; i++) {
        ShelfTurn *place = &shelf.places[i];
        if (str_equal(place->root, root) && str_equal(place->data_dir, data_dir)) return place;
    }
    return NULL;
}

static bool is_slow(const ShelfTurn *turn) {
    return turn->is_taken && clock_steady_ns() - turn->taken_ns > SLOW_MS * NS_PER_MS;
}

ShelfState shelf_state(Str data_dir, Str root) {
    mutex_lock(&shelf.lock);
    const ShelfTurn *place = find(data_dir, root);
    ShelfState state = SHELF_LACKS;
    if (place) state = is_slow(place) || place == shelf.ahead.turn ? SHELF_IS_OCCUPIED : SHELF_HAS;
    mutex_unlock(&shelf.lock);
    return state;
}

/* The lock is let go meanwhile, since a report may wait on a client. */
static void follow_work_ahead(const Progress *progress) {
    shelf.ahead.is_waited_for = true;
    WorkAhead seen = shelf.ahead;
    mutex_unlock(&shelf.lock);
    if (seen.stage) progress_report(progress, seen.stage, seen.done, seen.total);
    mutex_lock(&shelf.lock);
}

/* The checkout's place once it is free, or once waiting longer is not worth it; NULL if it has none. The limits also
 * part two queries that each hold a checkout which the other wants; a refresh wants no other. */
static ShelfTurn *wait_for_place(const CorpusPlace *wanted) {
    int64_t began_ns = clock_steady_ns();
    for (;;) {
        ShelfTurn *place = find(wanted->data_dir, wanted->root);
        if (!place || !place->is_taken) return place;
        if (place->is_refreshing) {
            if (place == shelf.ahead.turn) follow_work_ahead(wanted->progress);
            began_ns = clock_steady_ns();
        } else if (is_slow(place) || clock_steady_ns() - began_ns > WAIT_MS_MAX * NS_PER_MS) {
            return place;
        }
        if (place->is_taken) condition_wait_at_most(&shelf.turn_ended, &shelf.lock, LOOK_AGAIN_MS * NS_PER_MS);
    }
}

/* Takes the place that was used longest ago, whose contents go to `evicted`. NULL when all are in use. */
static ShelfTurn *make_place(const CorpusPlace *wanted, ShelfTurn *evicted) {
    ShelfTurn *oldest = NULL;
    for (size_t i = 0; i < SHELF_ROOM; i++) {
        ShelfTurn *place = &shelf.places[i];
        if (!place->is_taken && (!oldest || place->taken_ns < oldest->taken_ns)) oldest = place;
    }
    if (!oldest) return NULL;
    *evicted = *oldest;
    *oldest = (ShelfTurn){0};
    oldest->data_dir = str_copy(&oldest->arena, wanted->data_dir);
    oldest->root = str_copy(&oldest->arena, wanted->root);
    oldest->board = shelf_board(&oldest->arena, wanted->data_dir, wanted->root);
    return oldest;
}

ShelfTurn *shelf_take(const CorpusPlace *place, IndexedCorpus **kept) {
    *kept = NULL;
    if (!shelf.is_open) return NULL;
    ShelfTurn evicted = {0};
    mutex_lock(&shelf.lock);
    ShelfTurn *turn = wait_for_place(place);
    if (!turn && !place->is_one_of_many) turn = make_place(place, &evicted);
    if (turn && turn->is_taken) turn = NULL;
    if (turn) {
        turn->is_taken = turn->is_refreshing = true;
        turn->taken_ns = clock_steady_ns();
        if (place->is_indexed_ahead) shelf.ahead = (WorkAhead){.turn = turn};
    }
    mutex_unlock(&shelf.lock);
    release(&evicted);
    if (!turn) return NULL;

    if (turn->checkout && view_is_attached(turn->checkout->view)) {
        *kept = turn->checkout;
    } else {
        indexed_close(turn->checkout);
    }
    turn->checkout = NULL;
    return turn;
}

void shelf_begin_query(ShelfTurn *turn) {
    if (!turn) return;
    mutex_lock(&shelf.lock);
    turn->is_refreshing = false;
    turn->taken_ns = clock_steady_ns();
    if (turn == shelf.ahead.turn) shelf.ahead = (WorkAhead){0};
    mutex_unlock(&shelf.lock);
}

void shelf_put(ShelfTurn *turn, IndexedCorpus *checkout) {
    if (!turn) {
        indexed_close(checkout);
        return;
    }
    turn->checkout = checkout;
    if (checkout && shelf.listener && !checkout->view->place.in_memory) {
        advert_post(&turn->advert, turn->board, shelf.listener);
    } else {
        advert_take_down(&turn->advert, turn->board);
    }
    mutex_lock(&shelf.lock);
    turn->is_taken = false;
    if (turn == shelf.ahead.turn) shelf.ahead = (WorkAhead){0};
    if (!checkout) release(turn);
    condition_wake_all(&shelf.turn_ended);
    mutex_unlock(&shelf.lock);
}

void shelf_report_ahead(const char *stage, size_t done, size_t total) {
    mutex_lock(&shelf.lock);
    shelf.ahead.stage = stage;
    shelf.ahead.done = done;
    shelf.ahead.total = total;
    mutex_unlock(&shelf.lock);
}

bool shelf_is_waited_for(void) {
    mutex_lock(&shelf.lock);
    bool is_waited_for = shelf.ahead.is_waited_for;
    mutex_unlock(&shelf.lock);
    return is_waited_for;
}
