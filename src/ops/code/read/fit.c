/* Which of a reading's passages come whole, and what the others get. */
#include "ops/code/read/read.h"

/* Unless a budget is given: whoever names a long file or class mostly wants one thing in it. */
enum { CONTAINER_TOKENS_USUAL = 1500, CANDIDATES_USUAL = 12 };
/* Bounds what is tried of a huge file. Only blank lines and folded comments come near it. */
enum { LINES_PER_TOKEN_MAX = 4 };
/* Headings alone get at most one part in this many: the rest of the budget is for text. */
enum { HEADINGS_SHARE = 2 };

/* A passage that waits for room. */
typedef struct {
    size_t position; /* among the items */
    size_t cost;     /* of its whole text; anything over the budget may be less than the truth */
    size_t holder;   /* the position of a passage that holds it, or NO_HOLDER */
} Wish;

#define NO_HOLDER SIZE_MAX

typedef VEC(Wish) Wishes;

typedef struct {
    Reading *reading;
    ReadItem *items;
    Fitter fitter;
    size_t budget;
} Planner;

static size_t cost_of(const Planner *planner, const Passage *passage) {
    Buf text = {0};
    passage_write(passage, passage->range, false, &text);
    size_t cost = meter_count_up_to(buf_str(&text), planner->budget);
    buf_free(&text);
    return cost;
}

static bool lies_within(const Passage *inner, const Passage *outer) {
    return outer->range.first <= inner->range.first && inner->range.last <= outer->range.last &&
           passages_share_file(inner, outer);
}

/* The widest passage that holds this one; of equal ones, the first. JSON gives each target its own text. */
static size_t find_holder(const Planner *planner, size_t position) {
    size_t widest = position;
    for (size_t i = 0; !planner->reading->request->json && i < planner->reading->items.count; i++) {
        const Passage *other = &planner->items[i].passage;
        const Passage *best = &planner->items[widest].passage;
        if (planner->items[i].form != READ_WHOLE || !lies_within(best, other)) continue;
        if (i < widest || !lies_within(other, best)) widest = i;
    }
    return widest == position ? NO_HOLDER : widest;
}

/* Takes every passage down to its heading. The wishes are in the order of the items. */
static Wishes withdraw_passages(Planner *planner) {
    Reading *reading = planner->reading;
    Wishes wishes = {0};
    for (size_t i = 0; i < reading->items.count; i++) {
        planner->items[i].shown = 0;
        if (planner->items[i].form != READ_WHOLE) continue;
        Wish wish = {i, cost_of(planner, &planner->items[i].passage), find_holder(planner, i)};
        vec_push(reading->corpora->arena, &wishes, wish);
    }
    for (size_t i = 0; i < wishes.count; i++) {
        ReadItem *item = &planner->items[wishes.items[i].position];
        item->rows = passage_outline(&item->passage);
        item->form = item->rows.count ? READ_OUTLINE : READ_PART;
    }
    return wishes;
}

static size_t allowance_of(const Planner *planner, const ReadItem *item) {
    bool is_container = !item->is_data && (item->is_file || item->rows.count);
    return is_container && !request_has(planner->reading->request, "budget") ? CONTAINER_TOKENS_USUAL : planner->budget;
}

/* The best form that it could have, given what its holder has. */
static ReadForm best_form(const Planner *planner, const Wish *wish) {
    const ReadItem *item = &planner->items[wish->position];
    bool is_held = wish->holder < planner->reading->listed && planner->items[wish->holder].form == READ_WHOLE;
    if (is_held) return READ_REPEAT;
    return wish->cost <= allowance_of(planner, item) ? READ_WHOLE : item->form;
}

static bool fits(Planner *planner) { return fitter_measure(&planner->fitter) <= planner->budget; }

static bool is_granted(const ReadItem *item) { return item->form == READ_WHOLE || item->form == READ_REPEAT; }

/* Cheapest first, but after any that holds it. */
static int granting_order(const void *left, const void *right) {
    const Wish *a = left;
    const Wish *b = right;
    if ((a->holder == NO_HOLDER) != (b->holder == NO_HOLDER)) return a->holder == NO_HOLDER ? -1 : 1;
    return a->cost != b->cost ? COMPARE(a->cost, b->cost) : COMPARE(a->position, b->position);
}

/* The usual case, in one trial. Changes nothing if it does not fit. */
static bool grant_all(Planner *planner, const Wishes *wishes) {
    Reading *reading = planner->reading;
    ReadForm *lesser = ARENA_NEW(reading->corpora->arena, ReadForm, wishes->count);
    reading->listed = reading->items.count;
    for (size_t i = 0; i < wishes->count; i++) {
        ReadItem *item = &planner->items[wishes->items[i].position];
        lesser[i] = item->form;
        item->form = best_form(planner, &wishes->items[i]);
    }
    if (fits(planner)) return true;
    for (size_t i = 0; i < wishes->count; i++) planner->items[wishes->items[i].position].form = lesser[i];
    return false;
}

static void grant_in_turn(Planner *planner, const Wishes *wishes) {
    Reading *reading = planner->reading;
    reading->listed = 0;
    fitter_raise(&planner->fitter, &reading->listed, 1, planner->budget);
    size_t most = MIN(reading->items.count, planner->budget);
    fitter_raise(&planner->fitter, &reading->listed, most, planner->budget / HEADINGS_SHARE);
    for (size_t i = 0; i < wishes->count; i++) {
        ReadItem *item = &planner->items[wishes->items[i].position];
        ReadForm lesser = item->form;
        item->form = best_form(planner, &wishes->items[i]);
        if (wishes->items[i].position < reading->listed && !fits(planner)) item->form = lesser;
    }
    /* Those that had no room for a heading follow only while they fit as they are, which is mostly whole. */
    fitter_raise(&planner->fitter, &reading->listed, most, planner->budget);
}

static void list_candidates(Planner *planner) {
    size_t most = request_has(planner->reading->request, "budget") ? planner->budget : CANDIDATES_USUAL;
    for (size_t i = 0; i < planner->reading->listed; i++) {
        ReadItem *item = &planner->items[i];
        fitter_raise(&planner->fitter, &item->shown, MIN(item->candidates.count, most), planner->budget);
    }
}

static void share_the_rest(Planner *planner, const Wishes *wishes) {
    VEC(ReadItem *) waiting = {0};
    for (size_t i = 0; i < wishes->count; i++) {
        ReadItem *item = &planner->items[wishes->items[i].position];
        if (wishes->items[i].position < planner->reading->listed && !is_granted(item))
            vec_push(planner->reading->corpora->arena, &waiting, item);
    }
    for (size_t i = 0; i < waiting.count; i++) {
        ReadItem *item = waiting.items[i];
        size_t spent = fitter_measure(&planner->fitter);
        size_t share = MIN((planner->budget - spent) / (waiting.count - i), allowance_of(planner, item));
        size_t lines = range_length(item->passage.range);
        size_t most = item->form == READ_OUTLINE ? item->rows.count : lines - MIN(lines, 1);
        fitter_raise(&planner->fitter, &item->shown, MIN(most, LINES_PER_TOKEN_MAX * share), spent + share);
    }
}

void read_fit(Reading *reading, ReplyWriter *write, size_t budget) {
    Planner planner = {reading, reading->items.items, fitter_new(reading->corpora->arena, write, reading), budget};
    Wishes wishes = withdraw_passages(&planner);
    vec_sort(&wishes, granting_order);
    if (!grant_all(&planner, &wishes)) grant_in_turn(&planner, &wishes);
    list_candidates(&planner);
    share_the_rest(&planner, &wishes);
}
